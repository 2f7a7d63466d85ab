//! A stand-in for an OpenID provider, which issues whatever a test asks for. `tests/clients` signs in with a real one.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use parking_lot::Mutex;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as SCHEME, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::Kb;
use crate::support::stand_in::{Seen, StandIn, json_reply};

pub struct Key {
    pub id: String,
    pair: EcdsaKeyPair,
}

impl Key {
    pub fn new(id: &str) -> Self {
        let random = SystemRandom::new();
        let document = EcdsaKeyPair::generate_pkcs8(&SCHEME, &random).unwrap();
        Self { id: id.to_owned(), pair: EcdsaKeyPair::from_pkcs8(&SCHEME, document.as_ref(), &random).unwrap() }
    }

    pub fn sign(&self, claims: &Value) -> String {
        let message = unsigned(json!({"alg": "ES256", "kid": self.id}), claims);
        format!("{message}.{}", BASE64.encode(self.pair.sign(&SystemRandom::new(), message.as_bytes()).unwrap()))
    }

    fn published(&self) -> Value {
        let (x, y) = self.pair.public_key().as_ref()[1..].split_at(32);
        json!({"kty": "EC", "crv": "P-256", "use": "sig", "kid": self.id, "x": BASE64.encode(x), "y": BASE64.encode(y)})
    }
}

pub fn unsigned(header: Value, claims: &Value) -> String {
    [&header, claims].map(|part| BASE64.encode(part.to_string())).join(".")
}

pub struct State {
    pub key: Key,
    pub user_info: Value,
    /// The PKCE challenge and the ID token of each code. A careless provider takes one any number of times.
    pub codes: HashMap<String, (String, String)>,
}

pub struct Provider {
    pub state: Arc<Mutex<State>>,
    service: StandIn,
}

impl Provider {
    pub fn new() -> Self {
        let state = Arc::new(Mutex::new(State { key: Key::new("first"), user_info: json!({}), codes: HashMap::new() }));
        let shared = state.clone();
        let service = StandIn::new(move |request, _| {
            let (status, body) = shared.lock().respond(request);
            json_reply(status, body)
        });
        Self { state, service }
    }

    pub fn attach(&self, kb: Kb) -> Kb {
        kb.with("KB_AUTH__OIDC_ISSUER", &self.service.url)
            .with("KB_AUTH__OIDC_CLIENT_ID", "kb")
            .with("KB_AUTH__OIDC_CLIENT_SECRET", "s3")
    }

    /// Those of a good token for Ana, with `changes`. A null takes one out.
    pub fn claims(&self, changes: Value) -> Value {
        let now = jiff::Timestamp::now().as_second();
        let mut claims = json!({"iss": self.service.url, "aud": "kb", "sub": "7", "iat": now, "exp": now + 3600, "email": "ana@example.test"});
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        claims
    }

    pub fn token(&self, changes: Value) -> String {
        self.state.lock().key.sign(&self.claims(changes))
    }
}

impl State {
    fn respond(&self, request: &Seen) -> (u16, Value) {
        let issuer = format!("http://{}", request.headers["host"].to_str().unwrap());
        match request.uri.path() {
            "/.well-known/openid-configuration" => {
                let [login, token, keys, me] = ["login", "token", "keys", "me"].map(|path| format!("{issuer}/{path}"));
                (
                    200,
                    json!({"issuer": issuer, "authorization_endpoint": login, "token_endpoint": token, "jwks_uri": keys, "userinfo_endpoint": me}),
                )
            }
            "/keys" => (200, json!({"keys": [{"kty": "unheard-of"}, self.key.published()]})),
            "/me" => (200, self.user_info.clone()),
            _ => {
                let form: HashMap<_, _> = url::form_urlencoded::parse(request.body.as_bytes()).into_owned().collect();
                let proof = BASE64.encode(Sha256::digest(&form["code_verifier"]));
                let is_client = request.headers["authorization"]
                    == format!("Basic {}", base64::prelude::BASE64_STANDARD.encode("kb:s3"));
                match self.codes.get(&form["code"]).filter(|(challenge, _)| *challenge == proof && is_client) {
                    Some((_, id_token)) => (200, json!({"id_token": id_token, "access_token": "opaque"})),
                    None => (400, json!({"error": "invalid_grant"})),
                }
            }
        }
    }
}
