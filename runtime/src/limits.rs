//! The resource limits of the process.

use core::ffi::CStr;

use crate::Bytes;
use crate::trap::fail;

/// The positive integer in the environment variable `name`, if that is set.
pub unsafe fn read_setting(name: &CStr) -> Option<usize> {
    let setting = unsafe { libc::getenv(name.as_ptr()) };
    let setting = (!setting.is_null()).then(|| unsafe { CStr::from_ptr(setting) }).filter(|text| !text.is_empty())?;
    match setting.to_str().ok().and_then(|text| text.parse::<u32>().ok()) {
        Some(number @ 1..) => Some(number as usize),
        _ => fail(&[b"error: ", name.to_bytes(), b" must be a positive integer"]),
    }
}

/// The soft limit on `resource`, or `usize::MAX` if there is none.
pub fn get_limit(resource: libc::__rlimit_resource_t) -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur as usize
}

/// The smaller of `ulimit -v` and `ulimit -d`, in bytes, or `usize::MAX` if neither is set.
pub fn get_memory_limit() -> usize {
    get_limit(libc::RLIMIT_AS).min(get_limit(libc::RLIMIT_DATA))
}

/// The number of CPUs that the affinity mask and the cgroup quota allow.
pub fn count_available_cpus() -> usize {
    let mut set: libc::cpu_set_t = unsafe { core::mem::zeroed() };
    if unsafe { libc::sched_getaffinity(0, size_of::<libc::cpu_set_t>(), &mut set) } != 0 {
        return 1;
    }
    let quota = find_cpu_quota(b"/sys/fs/cgroup", &read_file(&[b"/proc/self/cgroup"]));
    (unsafe { libc::CPU_COUNT(&set) } as usize).min(quota.unwrap_or(usize::MAX))
}

/// The contents of the file whose path is the concatenation of `path_segments`; empty if it cannot be read.
fn read_file(path_segments: &[&[u8]]) -> Bytes {
    let (mut path, mut contents, mut buffer) = (Bytes::new(), Bytes::new(), [0; 256]);
    path_segments.iter().for_each(|segment| path.extend_from_slice(segment));
    path.push(0);
    unsafe {
        let descriptor = libc::open(path.as_ptr().cast(), libc::O_RDONLY | libc::O_CLOEXEC);
        if descriptor >= 0 {
            while let length @ 1.. = libc::read(descriptor, buffer.as_mut_ptr().cast(), buffer.len()) {
                contents.extend_from_slice(buffer.get(..length as usize).unwrap_or_default());
            }
            libc::close(descriptor);
        }
    }
    contents
}

/// The smallest quota, in CPUs rounded up, of the cgroups in `memberships` and their ancestors under `mount_point`.
/// Each line of `memberships` is `id:controllers:path`, with no controllers for cgroup version 2.
fn find_cpu_quota(mount_point: &[u8], memberships: &[u8]) -> Option<usize> {
    let find_in_hierarchy = |line: &[u8]| {
        let mut fields = line.splitn(3, |&byte| byte == b':').skip(1);
        let (controllers, path) = (fields.next()?, fields.next()?);
        if !controllers.is_empty() && !controllers.split(|&byte| byte == b',').any(|name| name == b"cpu") {
            return None;
        }
        let read_quota = |cgroup: &[u8]| {
            let mut text;
            if controllers.is_empty() {
                text = read_file(&[mount_point, cgroup, b"/cpu.max"]);
            } else {
                text = read_file(&[mount_point, b"/cpu", cgroup, b"/cpu.cfs_quota_us"]);
                text.extend_from_slice(&read_file(&[mount_point, b"/cpu", cgroup, b"/cpu.cfs_period_us"]));
            }
            // No quota is written `max` or `-1`, neither of which parses.
            let mut numbers = str::from_utf8(&text).ok()?.split_ascii_whitespace().map(|word| word.parse().ok());
            let (quota, period): (usize, usize) = (numbers.next()??, numbers.next()??);
            Some(quota.div_ceil(period.max(1)))
        };
        let ancestors = (0..=path.len()).filter(|&end| path.get(end).is_none_or(|&byte| byte == b'/'));
        ancestors.filter_map(|end| read_quota(path.get(..end)?)).min()
    };
    memberships.split(|&byte| byte == b'\n').filter_map(find_in_hierarchy).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_smallest_quota_of_a_cgroup_and_its_ancestors() {
        let mount_point = std::env::temp_dir().join(format!("terrace-cgroup-{}", std::process::id()));
        for (path, contents) in [
            ("limited/cpu.max", "250000 100000\n"),
            ("limited/unlimited/cpu.max", "max 100000\n"),
            ("limited/small/cpu.max", "5000 100000\n"),
            ("cpu/cpu.cfs_quota_us", "-1\n"),
            ("cpu/cpu.cfs_period_us", "100000\n"),
            ("cpu/job/cpu.cfs_quota_us", "400000\n"),
            ("cpu/job/cpu.cfs_period_us", "100000\n"),
        ] {
            std::fs::create_dir_all(mount_point.join(path).parent().unwrap()).unwrap();
            std::fs::write(mount_point.join(path), contents).unwrap();
        }
        for (memberships, expected) in [
            ("0::/limited/unlimited\n", Some(3)),
            ("0::/limited/small\n", Some(1)),
            ("0::/\n", None),
            ("5:cpuset:/job\n4:cpu,cpuacct:/\n", None),
            ("4:cpu,cpuacct:/job\n0::/\n", Some(4)),
        ] {
            let quota = find_cpu_quota(mount_point.as_os_str().as_encoded_bytes(), memberships.as_bytes());
            assert_eq!(quota, expected, "{memberships}");
        }
        std::fs::remove_dir_all(mount_point).unwrap();
    }
}
