//! Jupyter's messages, and their signed form on a socket.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use uuid::Uuid;

pub const VERSION: &str = "5.3";

/// Separates the route from the message.
const DELIMITER: &[u8] = b"<IDS|MSG>";

#[derive(Clone, Debug, Default)]
pub struct Message {
    /// The identities of the client that it came from or goes to.
    route: Vec<Vec<u8>>,
    pub kind: String,
    /// A message that is to be sent gets this when it is.
    header: Value,
    pub parent: Value,
    pub content: Value,
}

impl Message {
    /// A message that this one causes.
    pub fn child(&self, kind: &str, content: Value) -> Self {
        Self { route: self.route.clone(), kind: kind.into(), header: Value::Null, parent: self.header.clone(), content }
    }

    pub fn reply(&self, content: Value) -> Self {
        self.child(&self.kind.replace("_request", "_reply"), content)
    }

    pub fn status(&self, state: &str) -> Self {
        self.child("status", json!({ "execution_state": state }))
    }
}

/// Signs messages, and checks their signatures.
pub struct Signer {
    /// Absent if the key is empty, which turns signing off.
    keyed: Option<Hmac<Sha256>>,
    session: String,
}

impl Signer {
    pub fn new(key: &str) -> Self {
        let keyed = Hmac::new_from_slice(key.as_bytes()).ok().filter(|_| !key.is_empty());
        Self { keyed, session: Uuid::new_v4().to_string() }
    }

    pub fn read(&self, frames: Vec<Vec<u8>>) -> Result<Message, &'static str> {
        let at = frames.iter().position(|frame| frame == DELIMITER).ok_or("it has no delimiter")?;
        let (signature, parts) = frames.get(at + 1..at + 6).and_then(<[_]>::split_first).ok_or("it lacks a part")?;
        let is_signed = |mac: Hmac<Sha256>| hex::decode(signature).is_ok_and(|it| mac.verify_slice(&it).is_ok());
        if !self.digest(parts).is_none_or(is_signed) {
            return Err("its signature is wrong");
        }
        let object = |at: usize| {
            serde_json::from_slice(&parts[at]).ok().filter(Value::is_object).ok_or("a part isn't a JSON object")
        };
        let (header, parent, content) = (object(0)?, object(1)?, object(3)?);
        let kind = header["msg_type"].as_str().ok_or("its header has no msg_type")?.into();
        Ok(Message { route: frames[..at].to_vec(), kind, header, parent, content })
    }

    /// The frames for a message to its client or, with `is_broadcast`, to every client.
    pub fn write(&self, message: Message, is_broadcast: bool) -> Vec<Vec<u8>> {
        let header = json!({
            "msg_id": Uuid::new_v4().to_string(),
            "session": self.session,
            "username": "burin",
            "date": chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Micros, true),
            "msg_type": message.kind,
            "version": VERSION,
        });
        let parts = [header, message.parent, json!({}), message.content].map(|part| part.to_string().into_bytes());
        let signature = self.digest(&parts).map(|mac| hex::encode(mac.finalize().into_bytes())).unwrap_or_default();
        let route = if is_broadcast { vec![message.kind.into_bytes()] } else { message.route };
        route.into_iter().chain([DELIMITER.into(), signature.into_bytes()]).chain(parts).collect()
    }

    fn digest(&self, parts: &[Vec<u8>]) -> Option<Hmac<Sha256>> {
        Some(parts.iter().fold(self.keyed.clone()?, Mac::chain_update))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_message_with_the_right_signature_is_read() {
        let request =
            Message { header: json!({}), ..Message::default() }.child("execute_request", json!({ "code": "1" }));
        let (signer, frames) = (Signer::new("key"), Signer::new("key").write(request, false));
        assert_eq!(signer.read(frames.clone()).unwrap().content["code"], "1");
        assert_eq!(Signer::new("other").read(frames.clone()).unwrap_err(), "its signature is wrong");
        for at in 0..frames.len() {
            let mut changed = frames.clone();
            changed[at].push(b' ');
            assert!(signer.read(changed).is_err() && signer.read(frames[..at].to_vec()).is_err(), "frame {at}");
        }
    }
}
