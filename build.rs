//! Compiles `proto/` with protox, so that building needs no `protoc`.

use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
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
    tonic_prost_build::configure().build_server(false).compile_fds(schema.clone())?;
    raw_server(schema, &out.join("raw"))
}

/// Generates a server whose handlers take a stream of undecoded messages. That is the same on
/// the wire, and lets every call be admitted before it is read, and decoded off the I/O threads.
fn raw_server(mut schema: FileDescriptorSet, out: &Path) -> Result {
    const RAW: &str = ".gridjudge.v1.Raw";
    for file in &mut schema.file {
        file.message_type.clear();
        file.enum_type.clear();
        for method in file.service.iter_mut().flat_map(|service| &mut service.method) {
            method.client_streaming = Some(true);
            method.input_type = Some(RAW.into());
            method.output_type = Some(RAW.into());
        }
    }
    fs::create_dir_all(out)?;
    tonic_prost_build::configure()
        .out_dir(out)
        .build_client(false)
        .extern_path(RAW, "::bytes::Bytes")
        .codec_path("crate::wire::RawCodec")
        .compile_fds(schema)?;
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
