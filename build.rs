//! Compiles `proto/` with protox, so that building needs no `protoc`.

use std::error::Error;
use std::fmt::Write as _;
use std::path::PathBuf;
use std::{env, fs};

use prost_types::FileDescriptorSet;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    println!("cargo::rerun-if-changed=proto");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler
        .include_imports(true)
        .include_source_info(true)
        .open_file("gridjudge/v1/judge.proto")?;
    let schema = compiler.file_descriptor_set();

    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    fs::write(out.join("tags.rs"), field_numbers(&schema)?)?;
    tonic_prost_build::configure().build_server(false).compile_fds(schema)?;
    Ok(())
}

/// Generates `Message::FIELD` constants, so that field numbers stand only in the schema.
fn field_numbers(schema: &FileDescriptorSet) -> Result<String> {
    let mut source = String::new();
    for message in schema.file.iter().flat_map(|file| &file.message_type) {
        writeln!(source, "pub enum {0} {{}}\nimpl {0} {{", message.name())?;
        for field in &message.field {
            let name = field.name().to_uppercase();
            writeln!(source, "    pub const {name}: u32 = {};", field.number())?;
        }
        writeln!(source, "}}")?;
    }
    Ok(source)
}
