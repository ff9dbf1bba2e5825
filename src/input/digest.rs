//! Tells whether inputs have changed.

use sha2::{Digest, Sha256};

/// The hexadecimal digest of the parts. Each is preceded by its length, so their borders count.
pub fn sha256(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
