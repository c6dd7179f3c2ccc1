//! Drives headless Chromium through its DevTools protocol, over a pipe. `CHROMIUM` names another program.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe";

const MISSING: &str = "Chromium did not answer; `scripts/setup --tests` installs it";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// What the page has thrown, and every address that it has asked for.
    errors: Vec<String>,
    pub requests: Vec<String>,
    profile: tempfile::TempDir,
}

#[track_caller]
pub fn assert_any_contains(texts: Vec<String>, expected: &str) {
    assert!(texts.iter().any(|text| text.contains(expected)), "no {expected} in {texts:#?}");
}

impl Browser {
    /// The modifier bit of the control key.
    pub const CONTROL: u8 = 2;

    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads commands from descriptor 3 and replies on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(FLAGS.split(' ')).args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let (session, errors, requests) = Default::default();
        let mut browser = Self { process, replies, session, errors, requests, profile };
        let downloads = json!({ "behavior": "allow", "downloadPath": browser.profile.path() });
        browser.call("Browser.setDownloadBehavior", downloads);
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let attach = json!({ "targetId": target, "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        browser.set_viewport(1280, 800);
        ["Runtime.enable", "Network.enable"].into_iter().for_each(|method| drop(browser.call(method, json!({}))));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser.wait_until_idle();
        browser
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        let mut message = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes())
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        serde_json::from_slice(bytes.strip_suffix(&[0]).expect(MISSING)).unwrap()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).expect(MISSING);
        loop {
            let mut reply = self.receive();
            match reply["method"].as_str() {
                Some("Runtime.exceptionThrown") => self.errors.push(reply["params"].to_string()),
                Some("Network.requestWillBeSent") => self.requests.push(reply["params"]["request"]["url"].to_string()),
                Some(_) => {}
                None if reply["error"].is_null() => return reply["result"].take(),
                None => panic!("{method}: {reply}"),
            }
        }
    }

    /// The value of a JavaScript expression, in which `all(selector)` is an array of elements.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!("(async (all) => ({expression}))((it) => [...document.querySelectorAll(it)])");
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true, "timeout": 60_000 });
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null() && self.errors.is_empty(), "{reply} {:?}", self.errors);
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn list_texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.evaluate(&format!("all({}).map((it) => it.textContent)", json!(selector)))).unwrap()
    }

    /// Waits until the page has loaded and drawn all that it was asked to.
    #[track_caller]
    pub fn wait_until_idle(&mut self) {
        let is_idle = "await new Promise((done) => setTimeout(() => requestAnimationFrame(done), 20)), \
                       location.protocol == 'file:' && document.readyState == 'complete' \
                       && !all('[aria-busy=true]')[0]";
        assert!((0..3000).any(|_| self.evaluate(is_idle) == true), "the page stays busy");
    }

    /// Clicks, with the mouse, the first element that matches `selector` and has this text in it.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let element = format!("all({}).find((it) => it.textContent.includes({}))", json!(selector), json!(text));
        let corner = self.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        let point = ["x", "y"].map(|axis| corner[axis].as_f64().unwrap() + 6.0);
        self.drag_mouse(point, point);
    }

    pub fn drag_mouse(&mut self, start: [f64; 2], end: [f64; 2]) {
        for (kind, [x, y]) in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self.wait_until_idle();
    }

    /// Sets the value of the first `select` that matches `selector`.
    #[track_caller]
    pub fn choose_option(&mut self, selector: &str, value: &str) {
        let [selector, value] = [json!(selector), json!(value)];
        self.evaluate(&format!(
            "Object.assign(all({selector})[0], {{ value: {value} }}).dispatchEvent(new Event('change'))"
        ));
        self.wait_until_idle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
        self.wait_until_idle();
    }

    pub fn press_key(&mut self, key: &str, modifiers: u8) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "modifiers": modifiers }));
        }
        self.wait_until_idle();
    }

    pub fn set_viewport(&mut self, width: u32, height: u32) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn reload(&mut self) {
        self.call("Page.enable", json!({}));
        self.call("Page.reload", json!({}));
        while self.receive()["method"] != "Page.loadEventFired" {}
        self.wait_until_idle();
    }

    /// The contents of a file that the page has started to download.
    pub fn wait_for_download(&self, file_name: &str) -> String {
        let read_file = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            std::fs::read_to_string(self.profile.path().join(file_name)).ok().filter(|text| !text.is_empty())
        };
        (0..3000).find_map(read_file).expect("the download finishes")
    }

    /// Leaves a screenshot in `target/tmp/`, for a person to look at.
    pub fn save_screenshot(&mut self, name: &str) {
        let image = self.call("Page.captureScreenshot", json!({}));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        std::fs::write(path, BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap()).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = Value::Null;
        _ = self.send("Browser.close", json!({}));
        _ = self.process.wait();
    }
}
