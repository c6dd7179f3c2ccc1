//! Downloads a package's bundle, and verifies its hash.

use crate::output::report;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};
use terrace_frontend::{PackageUrl, check_transport, encode_hash};
use ureq::http::{Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

const MAX_REDIRECT_COUNT: usize = 3;
/// For connecting, and then for the response's header.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
const BODY_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// Writes the bundle to `file`, and rewinds that. `max_bytes` is the limit on its expanded size.
pub fn download_bundle(url: &PackageUrl, max_bytes: u64, file: &mut File) -> io::Result<()> {
    report(format_args!("Downloading {}\n", url.text));
    let body = follow_redirects(&url.text)?.into_body();
    let (mut progress, mut hasher) = (Progress::new(body.content_length()), blake3::Hasher::new());
    let (mut reader, mut buffer) = (body.into_reader(), vec![0; 1 << 16]);
    let describe_read_error = |error| io::Error::other(format!("the download was cut short: {error}"));
    while let length @ 1.. = reader.read(&mut buffer).map_err(describe_read_error)? {
        // zstd expands incompressible data by far less than this.
        if hasher.update(&buffer[..length]).count() > max_bytes + max_bytes / 16 {
            return Err(super::bundle::describe_size_limit(max_bytes));
        }
        file.write_all(&buffer[..length])?;
        progress.show(hasher.count());
    }
    match encode_hash(hasher.finalize().as_bytes()) {
        hash if hash == url.hash => file.rewind(),
        hash => Err(io::Error::other(format!("the downloaded file's hash is {hash}, not that in the URL"))),
    }
}

/// Each redirect is checked as the first URL was, so the HTTP client may not follow any.
fn follow_redirects(first_url: &str) -> io::Result<Response<ureq::Body>> {
    let mut url = first_url.to_owned();
    for _ in 0..=MAX_REDIRECT_COUNT {
        check_transport(&url).map_err(|reason| io::Error::other(format!("it redirects to {url:?}, but {reason}")))?;
        let uri: Uri = url.parse().map_err(io::Error::other)?;
        let response = send_request(&uri).map_err(ureq::Error::into_io)?;
        let location = response.headers().get("location").filter(|_| response.status().is_redirection());
        match location.map(|location| String::from_utf8_lossy(location.as_bytes())) {
            Some(location) => url = resolve_reference(&uri, &location),
            None if response.status().is_success() => return Ok(response),
            None => return Err(io::Error::other(format!("the server answered {}", response.status()))),
        }
    }
    Err(io::Error::other(format!("it has more redirects than the limit of {MAX_REDIRECT_COUNT}")))
}

#[expect(
    deprecated,
    reason = "`ring` lacks post-quantum key exchange, but builds quickly, and each file's hash is checked"
)]
fn send_request(uri: &Uri) -> Result<Response<ureq::Body>, ureq::Error> {
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let tls = if uri.scheme_str() == Some("https") { tls.root_certs(load_root_certificates()?) } else { tls };
    let config = (ureq::Agent::config_builder().tls_config(tls.build()))
        // Plain HTTP goes only to this machine.
        .proxy(ureq::Proxy::try_from_env().filter(|_| uri.scheme_str() == Some("https")))
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(RESPONSE_TIMEOUT))
        .timeout_recv_response(Some(RESPONSE_TIMEOUT))
        .timeout_recv_body(Some(BODY_TIMEOUT));
    config.build().new_agent().get(uri).call()
}

/// The certificates in the file that `SSL_CERT_FILE` names, or else Mozilla's.
fn load_root_certificates() -> io::Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let describe_error = |error: &dyn Display| io::Error::other(format!("SSL_CERT_FILE={}: {error}", path.display()));
    let text = std::fs::read(&path).map_err(|error| describe_error(&error))?;
    let items = ureq::tls::parse_pem(&text).collect::<Result<Vec<_>, _>>().map_err(|error| describe_error(&error))?;
    let select_certificate = |item| if let PemItem::Certificate(certificate) = item { Some(certificate) } else { None };
    Ok(items.into_iter().filter_map(select_certificate).into())
}

fn resolve_reference(base: &Uri, reference: &str) -> String {
    let (scheme, authority) = (base.scheme_str().unwrap_or_default(), base.authority().map_or("", |it| it.as_str()));
    match reference.split(['/', '?']).next() {
        Some(first_segment) if first_segment.contains(':') => reference.into(),
        _ if reference.starts_with("//") => format!("{scheme}:{reference}"),
        _ if reference.starts_with('/') => format!("{scheme}://{authority}{reference}"),
        _ => format!("{scheme}://{authority}{}{reference}", base.path().trim_end_matches(|c| c != '/')),
    }
}

/// A line on a terminal, which is erased when the download ends.
struct Progress {
    total_bytes: Option<u64>,
    /// Absent if standard error is not a terminal.
    last_update: Option<Instant>,
}

impl Progress {
    fn new(total_bytes: Option<u64>) -> Self {
        Self { total_bytes, last_update: io::stderr().is_terminal().then(Instant::now) }
    }

    fn show(&mut self, received_bytes: u64) {
        if self.last_update.is_some_and(|time| time.elapsed() >= PROGRESS_INTERVAL) {
            self.last_update = Some(Instant::now());
            let total = self.total_bytes.map(|total| format!(" of {}", total >> 10)).unwrap_or_default();
            report(format_args!("\r\x1b[K{}{total} KiB", received_bytes >> 10));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.last_update.into_iter().for_each(|_| report(format_args!("\r\x1b[K")));
    }
}
