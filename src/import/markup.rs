//! What the readers of COLLADA and URDF ask of XML. Roxmltree parses, without recursion.

use super::mesh::Flaw;
use roxmltree::{Document, Node, ParsingOptions};

/// Bounds the tree's memory; numbers in bulk are text, and do not count.
const MAX_NODES: u32 = 4_000_000;

/// A document whose root element is `root`.
pub(super) fn parse<'a>(text: &'a str, root: &str) -> Result<Document<'a>, Flaw> {
    Flaw::check_memory(tree_bytes(text))?;
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(|error| {
        Flaw::new(match error {
            roxmltree::Error::NodesLimitReached => {
                format!("the file has more than {MAX_NODES} XML nodes")
            }
            _ => format!("the file is not valid XML: {error:.200}", error = error.to_string()),
        })
    })?;
    if !document.root_element().has_tag_name(root) {
        return Err(flaw(document.root_element(), format!("is the root; it must be <{root}>")));
    }
    Ok(document)
}

/// At most. An element that declares a namespace lists all those of its parent again.
fn tree_bytes(text: &str) -> usize {
    const NODE: usize = 150;
    const ATTRIBUTE: usize = 100;
    let nodes = (2 * text.matches('<').count()).min(MAX_NODES as usize);
    let namespaces = text.matches("xmlns").count();
    NODE * nodes + ATTRIBUTE * text.matches('=').count() + 2 * namespaces.pow(2)
}

/// `why` continues the sentence that the element's name begins.
pub(super) fn flaw(node: Node, why: impl AsRef<str>) -> Flaw {
    let line = node.document().text_pos_at(node.range().start).row as usize;
    Flaw(format!("<{:.40}> {}", node.tag_name().name(), why.as_ref()), Some(line))
}

pub(super) fn children<'a, 'b>(
    node: Node<'a, 'b>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn child<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> Option<Node<'a, 'b>> {
    children(node, name).next()
}

pub(super) fn needed_child<'a, 'b>(
    node: Node<'a, 'b>,
    name: &'static str,
) -> Result<Node<'a, 'b>, Flaw> {
    child(node, name).ok_or_else(|| flaw(node, format!("needs a <{name}>")))
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str, Flaw> {
    node.attribute(name).ok_or_else(|| flaw(node, format!("needs the attribute {name}")))
}

/// `None` unless `text` is just so many finite numbers.
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let number = |word: &str| word.parse().ok().filter(|it: &f64| it.abs() < 1e100);
    text.split_whitespace().take(N + 1).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}
