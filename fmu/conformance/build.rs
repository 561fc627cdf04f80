//! Turns each function that the runtime exports into a type check against the standard's.
//!
//! Reading the signatures from the source spares this crate a second build of the engine.

use quote::quote;
use std::{env, error::Error, fs, path::Path};
use syn::{FnArg, Item, Signature};

const SOURCE: &str = "../src/fmi2";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let mut signatures = Vec::new();
    for entry in fs::read_dir(SOURCE)? {
        for item in syn::parse_file(&fs::read_to_string(entry?.path())?)?.items {
            if let Item::Fn(function) = item
                && function.sig.abi.is_some()
            {
                signatures.push(function.sig);
            }
        }
    }
    let checks = signatures.iter().map(|Signature { ident, abi, inputs, output, .. }| {
        let types = inputs.iter().filter_map(|input| match input {
            FnArg::Typed(argument) => Some(&argument.ty),
            FnArg::Receiver(_) => None,
        });
        quote! { let _: Result<unsafe #abi fn(#(#types),*) #output, _> = standard.#ident; }
    });
    let count = signatures.len();
    let code = quote! {
        const FUNCTIONS: usize = #count;
        const _: fn(Fmi2Binding) = |standard| { #(#checks)* };
    };
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("signatures.rs"), code.to_string())?)
}
