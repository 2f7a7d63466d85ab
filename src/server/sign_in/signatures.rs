//! A `jsonwebtoken` backend built on `ring`, which TLS already uses. The crate's own backends would add a second
//! cryptography library.

use jsonwebtoken::crypto::{CryptoProvider, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::signature::{Error, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind};
use ring::signature::{
    self as schemes, RsaParameters, RsaPublicKeyComponents, UnparsedPublicKey, VerificationAlgorithm,
};

static RING: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::UnsupportedAlgorithm.into()),
    verifier_factory: |algorithm, key| match key.family() == algorithm.family() {
        true => Ok(Box::new(PublicKey { algorithm: *algorithm, key: key.clone() })),
        false => Err(ErrorKind::InvalidAlgorithm.into()),
    },
    key_utils: KeyUtils::new_unimplemented(),
};

pub fn install() {
    // Fails only when it is installed already.
    let _ = RING.install_default();
}

struct PublicKey {
    algorithm: Algorithm,
    key: DecodingKey,
}

impl JwtVerifier for PublicKey {
    fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}

impl Verifier<Vec<u8>> for PublicKey {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> Result<(), Error> {
        let rsa = |scheme: &RsaParameters| match self.key.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                // Some providers write the modulus as a signed number.
                let n = n.strip_prefix(&[0]).unwrap_or(n);
                RsaPublicKeyComponents { n, e: e.as_slice() }.verify(scheme, message, signature).is_ok()
            }
            DecodingKeyKind::SecretOrDer(_) => false,
        };
        let curve = |scheme: &'static dyn VerificationAlgorithm| {
            self.key
                .try_get_as_bytes()
                .is_ok_and(|key| UnparsedPublicKey::new(scheme, key).verify(message, signature).is_ok())
        };
        let is_valid = match self.algorithm {
            Algorithm::RS256 => rsa(&schemes::RSA_PKCS1_2048_8192_SHA256),
            Algorithm::RS384 => rsa(&schemes::RSA_PKCS1_2048_8192_SHA384),
            Algorithm::RS512 => rsa(&schemes::RSA_PKCS1_2048_8192_SHA512),
            Algorithm::PS256 => rsa(&schemes::RSA_PSS_2048_8192_SHA256),
            Algorithm::PS384 => rsa(&schemes::RSA_PSS_2048_8192_SHA384),
            Algorithm::PS512 => rsa(&schemes::RSA_PSS_2048_8192_SHA512),
            Algorithm::ES256 => curve(&schemes::ECDSA_P256_SHA256_FIXED),
            Algorithm::ES384 => curve(&schemes::ECDSA_P384_SHA384_FIXED),
            Algorithm::EdDSA => curve(&schemes::ED25519),
            // With a shared secret, whoever can check a token can also make one.
            _ => false,
        };
        is_valid.then_some(()).ok_or_else(Error::new)
    }
}
