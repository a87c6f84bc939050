//! `•fetch`: HTTP requests.

use std::sync::Arc;
use std::time::Duration;

use burin_array::{Array, Context, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use ureq::http::{HeaderMap, Request, Response};
use ureq::tls::TlsConfig;
use ureq::{Agent, AsSendBody};

use crate::nested::each_text;
use crate::{Options, background, bytes, records, text};

/// The seconds that a whole request may take, unless the option `timeout` says otherwise.
const TIMEOUT: f64 = 60.0;

/// A longer wait than any that matters, which still fits the clock.
const LONGEST_TIMEOUT: f64 = 1e9;

pub fn fetch(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let options = Options::read("•fetch", x, &["method", "headers", "body", "binary", "timeout"], None)?;
    let body = options.get("body").map(bytes::of).transpose()?;
    let method = options.text("method")?.unwrap_or(if body.is_some() { "POST" } else { "GET" }.into());
    let headers = options.typed("headers", records::entries)?.unwrap_or_default();
    let binary = options.flag("binary")?.unwrap_or(false);
    let seconds = options.positive("timeout")?.unwrap_or(TIMEOUT).min(LONGEST_TIMEOUT);
    each_text(cx, y, "the URL", &mut |url| {
        let mut request = Request::builder().method(&*method.to_uppercase());
        for (name, content) in &headers {
            request = request.header(name, content.text("each header")?);
        }
        if request.headers_ref().is_none() {
            bail!(Domain, "the method or one of the headers holds a character that HTTP doesn't allow there");
        }
        let request = request.uri(url).body(()).map_err(|_| error!(Io, "{} isn't a URL", text::quoted(url)))?;
        let (own, body) = (cx.clone(), body.clone());
        let response = background::run(cx, move || match body {
            Some(body) => exchange(&own, request.map(|()| body), seconds),
            None => exchange(&own, request, seconds),
        })?;
        let (head, content) = response.into_parts();
        let content = if binary { bytes::value(content) } else { bytes::text(&content, url)? };
        let status = Value::int(head.status.as_u16().into());
        records::record([("status", status), ("headers", header_record(&head.headers)?), ("body", content)])
    })
}

fn exchange(cx: &Context, request: Request<impl AsSendBody>, seconds: f64) -> Result<Response<Vec<u8>>> {
    #[expect(deprecated, reason = "the other provider is a large C library, which takes minutes to build")]
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    let agent: Agent = Agent::config_builder()
        .timeout_global(Some(Duration::from_secs_f64(seconds)))
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .user_agent(concat!("burin/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build())
        .build()
        .into();
    let url = request.uri().to_string();
    let failed = |why: ureq::Error| -> Error {
        match why {
            ureq::Error::Timeout(_) => error!(Io, "{url} didn't answer within {seconds} seconds")
                .with_hint("the option \"timeout\" allows more time"),
            ureq::Error::Io(why) => error!(Io, "{url}: {why}"),
            _ => error!(Io, "{url}: {why}"),
        }
    };
    let (head, mut body) = agent.run(request).map_err(failed)?.into_parts();
    let content = bytes::read(cx, &mut body.as_reader(), limits::MAX_ITEMS, &|why| failed(why.into()))?;
    Ok(Response::from_parts(head, content))
}

/// Names are in lower case, and the values of a repeated header are joined.
fn header_record(headers: &HeaderMap) -> Result<Value> {
    let joined = |name| {
        let values = headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        Value::from(&*Vec::from_iter(values).join(", "))
    };
    Array::record(headers.keys().map(|name| (name.as_str(), joined(name)))).map(Value::from)
}
