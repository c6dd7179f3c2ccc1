//! What the URL of a package says: its hash, its version and its identity.

use num_bigint::BigUint;
use std::fmt;

const BASE58_DIGITS: &[u8; 58] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
/// The length of the largest 32-byte number in base 58.
const MAX_HASH_LENGTH: usize = 44;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageUrl {
    pub text: String,
    /// The BLAKE3 hash of the bundle, as [`encode_hash`] writes it.
    pub hash: String,
    pub version: Option<Version>,
    /// The text between the scheme and the hash, on either side of the version.
    identity: [String; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u64; 3]);

/// The URLs of one package whose versions can replace each other have the same key.
pub(crate) type CompatibilityKey = ([String; 2], [u64; 2]);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0[0], self.0[1], self.0[2])
    }
}

/// `digest` as a big-endian number in base 58. Leading zero bytes add no digit.
pub fn encode_hash(digest: &[u8]) -> String {
    BigUint::from_bytes_be(digest)
        .to_radix_be(58)
        .into_iter()
        .map(|digit| BASE58_DIGITS[digit as usize] as char)
        .collect()
}

/// Checks that `url` may be requested, and returns what follows its scheme.
pub fn check_transport(url: &str) -> Result<&str, String> {
    if !url.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#') {
        return Err("a package's URL must be printable ASCII, without spaces or `#`".into());
    }
    let is_loopback = |rest: &&str| {
        let authority = rest.split(['/', '?']).next().unwrap_or_default();
        let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
        let host = authority.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(authority, |(host, _)| host);
        ["localhost", "127.0.0.1", "[::1]"].contains(&host)
    };
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://").filter(is_loopback));
    rest.ok_or_else(|| "a package's URL must use HTTPS, or HTTP to localhost, 127.0.0.1 or [::1]".into())
}

/// Each `MAJOR.MINOR.PATCH` in `text` that no digit or dot adjoins, with its bytes.
fn find_versions(text: &str) -> Vec<(Version, std::ops::Range<usize>)> {
    let parse_run = |run: &str| {
        let numbers: Vec<u64> = run.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some((Version(numbers.try_into().ok()?), text.substr_range(run)?.into()))
    };
    text.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(parse_run).collect()
}

impl PackageUrl {
    pub fn parse(text: &str) -> Result<Self, String> {
        let rest = check_transport(text)?;
        let stem = rest.strip_suffix(".tar.zst").unwrap_or(rest);
        let prefix = stem.trim_end_matches(|c: char| BASE58_DIGITS.contains(&(c as u8)));
        let hash = &stem[prefix.len()..];
        if !prefix.contains('/') || !(1..=MAX_HASH_LENGTH).contains(&hash.len()) {
            return Err("a package's URL must end in its base58 hash, and then `.tar.zst`".into());
        }
        let (version, identity) = match &find_versions(prefix)[..] {
            [] => (None, [prefix, ""]),
            [(Version([0, 0, 0]), _)] => return Err("0.0.0 is not a valid version of a package".into()),
            [(version, bytes)] => (Some(*version), [&prefix[..bytes.start], &prefix[bytes.end..]]),
            [(first, _), (second, _), ..] => return Err(format!("this URL has two versions, {first} and {second}")),
        };
        Ok(Self { text: text.into(), hash: hash.into(), version, identity: identity.map(String::from) })
    }

    pub(crate) fn get_compatibility_key(&self) -> Option<CompatibilityKey> {
        let Version([major, minor, _]) = self.version?;
        Some((self.identity.clone(), [major, if major == 0 { minor } else { 0 }]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodes_hash_without_leading_zeros() {
        let digest = BigUint::parse_bytes(b"00bf460b22e7cba4d50763e85b81f8a287239d735a3cd41f16316641a0851044", 16);
        let digest = [&[0], &digest.unwrap().to_bytes_be()[..]].concat();
        assert_eq!(encode_hash(&digest), "3vAUWAXKSUvBxELd63BG4FjmGjgrJoHscu2GVFQTHhu");
    }

    #[test]
    fn parses_hash_and_version() {
        let url = PackageUrl::parse("https://example.org/csv/v1.9.0-rc2/csv-3vAU.tar.zst").unwrap();
        assert_eq!((url.hash.as_str(), url.version), ("3vAU", Some(Version([1, 9, 0]))));
        assert_eq!(PackageUrl::parse("http://127.0.0.1:8000/3vAU.tar.zst").unwrap().version, None);
    }

    #[test]
    fn groups_compatible_versions() {
        let get_key =
            |path| PackageUrl::parse(&format!("https://example.org/{path}/x")).unwrap().get_compatibility_key();
        assert_eq!(get_key("csv/1.2.0"), get_key("csv/1.10.3"));
        assert_eq!(get_key("csv/0.2.0"), get_key("csv/0.2.7"));
        for other in ["csv/0.3.0", "csv/1.2.0", "json/0.2.0"] {
            assert_ne!(get_key("csv/0.2.0"), get_key(other));
        }
    }

    #[test]
    fn rejects_invalid_urls() {
        for (url, expected) in [
            ("http://example.org/x.tar.zst", "must use HTTPS"),
            ("http://localhost.example.org/x.tar.zst", "must use HTTPS"),
            ("http://localhost:80@example.org/x.tar.zst", "must use HTTPS"),
            ("https://example.org/x.tar.zst#main.roc", "printable ASCII"),
            ("https://example.org/.tar.zst", "base58 hash"),
            ("https://example.org", "base58 hash"),
            ("https://example.org/0.0.0/x.tar.zst", "0.0.0"),
            ("https://example.org/1.0.0/2.0.0/x.tar.zst", "two versions"),
        ] {
            assert!(PackageUrl::parse(url).unwrap_err().contains(expected), "{url}");
        }
    }
}
