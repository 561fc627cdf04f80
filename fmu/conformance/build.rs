//! Turns each function that the runtime exports into a type check against the standard's.
//!
//! Reading the signatures from the source spares this crate a second build of the engine.

use quote::quote;
use std::{env, error::Error, fs, path::Path};
use syn::parse::ParseStream;
use syn::{FnArg, Ident, Item, LitStr, Macro, Signature, Token, Type, parse_quote};

fn main() -> Result<(), Box<dyn Error>> {
    for (version, binding) in [("fmi2", quote!(Fmi2Binding)), ("fmi3", quote!(Fmi3Binding))] {
        println!("cargo::rerun-if-changed=../src/{version}");
        let signatures = read_signatures(&format!("../src/{version}"))?;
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
            const _: fn(#binding) = |standard| { #(#checks)* };
        };
        fs::write(
            Path::new(&env::var("OUT_DIR")?).join(format!("{version}.rs")),
            code.to_string(),
        )?;
    }
    Ok(())
}

fn read_signatures(folder: &str) -> Result<Vec<Signature>, Box<dyn Error>> {
    let mut signatures = Vec::new();
    for entry in fs::read_dir(folder)? {
        for item in syn::parse_file(&fs::read_to_string(entry?.path())?)?.items {
            match item {
                Item::Fn(function) if function.sig.abi.is_some() => signatures.push(function.sig),
                Item::Macro(item) if item.ident.is_none() => signatures.extend(listed(&item.mac)?),
                _ => {}
            }
        }
    }
    Ok(signatures)
}

/// Those that a macro of `fmi3/unsupported.rs` makes.
fn listed(list: &Macro) -> syn::Result<Vec<Signature>> {
    let references =
        list.path.is_ident("of_absent_types").then(|| quote!(_: *const Reference, _: usize,));
    list.parse_body_with(|input: ParseStream| {
        let _: (Option<LitStr>, Option<Token![:]>) = (input.parse()?, input.parse()?);
        let mut signatures = Vec::new();
        while !input.is_empty() {
            let name: Ident = input.parse()?;
let inner;
            syn::parenthesized!(inner in input);
            let types = inner.parse_terminated(<Type as syn::parse::Parse>::parse, Token![,])?.into_iter();
            input.parse::<Token![;]>()?;
            signatures.push(parse_quote!(extern "C" fn #name(_: Component, #references #(_: #types),*) -> Status));
        }
        Ok(signatures)
    })
}
