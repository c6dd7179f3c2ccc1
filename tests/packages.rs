//! Downloads of packages, from a server that each test starts on the loopback address, into a temporary cache.

use crate::support::{ProcessOutput, Workspace};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use tar::EntryType;
use terrace_frontend::encode_hash;

const PACKAGE: [(&str, EntryType, &[u8]); 3] = [
    ("main.roc", EntryType::Regular, b"package [Greeting] {}"),
    ("Greeting.roc", EntryType::Regular, b"import Text/Words\nGreeting :: [].{ text = { unused = 1\nWords.hello } }"),
    ("Text/Words.roc", EntryType::Regular, b"Words :: [].{ hello = \"hello\" }"),
];

fn create_archive(entries: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(path, kind, contents) in entries {
        // `set_path` would reject the invalid ones.
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(kind);
        header.set_size(contents.len() as u64);
        header.set_cksum();
        archive.append(&header, contents).unwrap();
    }
    archive.into_inner().unwrap()
}

fn compress(archive: &[u8]) -> Vec<u8> {
    compress_to_vec(archive, CompressionLevel::Fastest)
}

fn compute_hash(bundle: &[u8]) -> String {
    encode_hash(blake3::hash(bundle).as_bytes())
}

fn format_response(status_and_headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status_and_headers}\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// Answers one request with each of `responses`, and then closes its socket. Returns a workspace whose `app.roc` names
/// the package with this hash there.
fn serve(hash: &str, responses: Vec<Vec<u8>>) -> Workspace {
    serve_over(("http", |stream| stream), hash, responses)
}

/// [`serve`], with a URL of this `scheme`, and `wrap_stream` applied to each connection.
fn serve_over<Stream: Read + Write>(
    (scheme, wrap_stream): (&str, impl Fn(TcpStream) -> Stream + Send + 'static),
    hash: &str,
    responses: Vec<Vec<u8>>,
) -> Workspace {
    let (listener, workspace) = (TcpListener::bind("127.0.0.1:0").unwrap(), Workspace::new(&[]));
    let url = format!("{scheme}://{}/greeting/1.0.0/{hash}.tar.zst", listener.local_addr().unwrap());
    workspace.write_file("url", &url);
    workspace.write_file(
        "app.roc",
        &format!("app [main!] {{ p: \"{url}\" }}\nimport p.Greeting\nmain! = |_| Ok(echo!(Greeting.text))"),
    );
    std::thread::spawn(move || {
        for (response, mut stream) in responses.into_iter().zip(listener.incoming().flatten().map(wrap_stream)) {
            BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
            _ = stream.write_all(&response).and_then(|()| stream.flush());
        }
    });
    workspace
}

fn run_with_cache(workspace: &Workspace, script: &str) -> ProcessOutput {
    workspace.run_script(&format!("export XDG_CACHE_HOME=$PWD/cache; {script}"))
}

#[track_caller]
fn assert_rejected(hash: &str, responses: Vec<Vec<u8>>, expected: &str) {
    let workspace = serve(hash, responses);
    let ProcessOutput { status, stderr, .. } = run_with_cache(&workspace, "terrace check app.roc");
    assert!(status == Some(1) && stderr.contains(expected) && stderr.contains("app.roc:1:"), "{expected}: {stderr}");
    assert_eq!(
        workspace.run_script("find . -mindepth 1 | sort | xargs").ok(),
        "./app.roc ./cache ./cache/roc ./cache/roc/packages ./url\n"
    );
}

#[test]
fn downloads_package_once_into_cache_of_roc() {
    let bundle = compress(&create_archive(&[&PACKAGE[..], &[("link", EntryType::Symlink, b"")]].concat()));
    let redirects =
        ["/other/path", "relative"].map(|path| format_response(&format!("302 Found\r\nLocation: {path}"), b""));
    let workspace = serve(&compute_hash(&bundle), [&redirects[..], &[format_response("200 OK", &bundle)]].concat());
    let offline = run_with_cache(&workspace, "terrace check --offline app.roc");
    assert!(offline.stderr.contains("without `--offline`"), "{}", offline.stderr);
    let first = run_with_cache(&workspace, "terrace run -O0 app.roc");
    assert!(first.stderr.starts_with("Downloading http://127.0.0.1") && first.stdout == "hello", "{first:?}");
    let second = run_with_cache(&workspace, "terrace run -O0 app.roc && terrace run -O0 --offline app.roc");
    assert_eq!((second.stdout.as_str(), second.stderr.as_str()), ("hellohello", ""));
    let listing = workspace.run_script("cd cache/roc/packages; LC_ALL=C ls -A . * | xargs").ok();
    assert_eq!(listing, format!(".: {0} {0}: Greeting.roc Text main.roc\n", compute_hash(&bundle)));
}

#[test]
#[expect(deprecated, reason = "the client has the same provider")]
fn downloads_over_https_from_trusted_server_only() {
    let keys = Workspace::new(&[]);
    keys.run_script(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key.pem -out cert.pem \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE 2> log",
    )
    .ok();
    let (certificate, key) = (keys.read_file("cert.pem"), keys.read_file("key.pem"));
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let config = rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config =
        Arc::new(config.with_single_cert(chain, PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap()).unwrap());
    let accept = move |stream| rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream);

    let bundle = compress(&create_archive(&PACKAGE));
    let (response, redirect) =
        (format_response("200 OK", &bundle), format_response("302 Found\r\nLocation: /moved", b""));
    let workspace = serve_over(("https", accept), &compute_hash(&bundle), vec![response.clone(), redirect, response]);
    workspace.write_file("cert.pem", &certificate);
    let run_trusting = |file: &str| {
        let variables = "unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY";
        run_with_cache(&workspace, &format!("{variables}; SSL_CERT_FILE={file} terrace run -O0 app.roc"))
    };
    for (file, expected) in
        [("missing.pem", "SSL_CERT_FILE=missing.pem: No such file"), ("", "invalid peer certificate")]
    {
        let output = run_trusting(file);
        assert!(output.status == Some(1) && output.stderr.contains(expected), "{output:?}");
    }
    assert_eq!(run_trusting("cert.pem").stdout, "hello");
}

#[test]
fn replaces_dependency_without_downloading() {
    let workspace = serve("abc", Vec::new());
    workspace.write_file("main.roc", "package [Greeting] {}");
    workspace.write_file("Greeting.roc", "Greeting :: [].{ text = \"local\" }");
    assert_eq!(run_with_cache(&workspace, "terrace run -O0 app.roc --replace-dep $(cat url) main.roc").ok(), "local");
}

#[test]
fn rejects_failed_downloads() {
    let bundle = compress(&create_archive(&PACKAGE));
    let (hash, response) = (compute_hash(&bundle), format_response("200 OK", &bundle));
    let redirect = |location| format_response(&format!("301 Moved\r\nLocation: {location}"), b"");
    assert_rejected("abc", vec![response.clone()], &format!("hash is {hash}"));
    assert_rejected(&hash, vec![response[..response.len() - 10].into()], "cut short");
    assert_rejected(&hash, vec![format_response("404 Not Found", b"")], "404");
    assert_rejected(&hash, vec![redirect("/again"); 4], "limit of 3");
    assert_rejected(&hash, vec![redirect("ftp://127.0.0.1/file")], "must use HTTPS");
    assert_rejected(&hash, vec![format_response("200 OK", &vec![0; 11 << 20])], "limit of 10 MiB");
}

#[test]
fn rejects_invalid_bundles() {
    let add_entry = |entry| compress(&create_archive(&[&PACKAGE[..], &[entry]].concat()));
    let large_file = vec![0; 10 << 20];
    let mut wide_window = compress(&create_archive(&PACKAGE));
    // The window descriptor follows the magic number and the frame header's descriptor. This is 16 MiB.
    wide_window[5] = 14 << 3;
    for (bundle, expected) in [
        (b"not zstd".to_vec(), "bundle is invalid"),
        (wide_window, "bundle is invalid"),
        (compress(&[1; 1024]), "bundle is invalid"),
        (compress(&create_archive(&PACKAGE)[..520]), "ends inside \"main.roc\""),
        (compress(&create_archive(&PACKAGE[1..])), "no `main.roc`"),
        (add_entry(("../../../../outside", EntryType::Regular, b"")), "not allowed"),
        (add_entry(("text\\Other.roc", EntryType::Regular, b"")), "not allowed"),
        (add_entry(("nul.roc", EntryType::Regular, b"")), "not allowed"),
        (add_entry(("main.roc", EntryType::Regular, b"")), "bundle is invalid"),
        (add_entry(("link", EntryType::Link, b"")), "neither a file nor a directory"),
        (add_entry(("large", EntryType::Regular, &large_file)), "limit of 10 MiB"),
    ] {
        assert_rejected(&compute_hash(&bundle), vec![format_response("200 OK", &bundle)], expected);
    }
}
