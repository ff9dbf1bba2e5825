//! Reading the files that people write, and saying exactly what is wrong with them.

mod digest;
mod mistake;
mod secrets;
mod text;
mod yaml;
mod yaml_errors;
mod yaml_lines;
mod yaml_size;

pub use digest::sha256;
pub use mistake::{Mistake, Mistakes, nearest};
pub use secrets::Secrets;
pub use text::{read, text};
pub use yaml::yaml;
pub use yaml_lines::line_of;
