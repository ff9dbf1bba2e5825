//! The executable embeds these folders, and cargo would not otherwise notice a change in them.

fn main() {
    println!("cargo::rerun-if-changed=features");
    println!("cargo::rerun-if-changed=fixtures");
}
