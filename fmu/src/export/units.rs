//! Units in Modelica's notation, such as `kg/m3` or `N.m`, in terms of the SI's base units.

use fmi_schema::fmi2::{BaseUnit, Fmi2Unit};

/// The exponents of kg, m, s and rad, and the factor to those units.
type Dimension = ([i32; 4], f64);

const SYMBOLS: [(&str, Dimension); 10] = [
    ("1", ([0, 0, 0, 0], 1.0)),
    ("kg", ([1, 0, 0, 0], 1.0)),
    ("m", ([0, 1, 0, 0], 1.0)),
    ("s", ([0, 0, 1, 0], 1.0)),
    ("rad", ([0, 0, 0, 1], 1.0)),
    ("deg", ([0, 0, 0, 1], std::f64::consts::PI / 180.0)),
    ("N", ([1, 1, -2, 0], 1.0)),
    ("Pa", ([1, -1, -2, 0], 1.0)),
    ("J", ([1, 2, -2, 0], 1.0)),
    ("W", ([1, 2, -3, 0], 1.0)),
];

/// A unit with an unknown symbol is defined by its name alone, which the standard allows.
pub(super) fn define(name: &str) -> Fmi2Unit {
    let base_unit = dimension(name).map(|(exponents, factor)| {
        let [kg, m, s, rad] = exponents.map(|exponent| (exponent != 0).then_some(exponent));
        BaseUnit { kg, m, s, rad, factor: (factor != 1.0).then_some(factor), ..BaseUnit::default() }
    });
    Fmi2Unit { name: name.into(), base_unit, display_unit: Vec::new() }
}

fn dimension(unit: &str) -> Option<Dimension> {
    let (above, below) = unit.split_once('/').unwrap_or((unit, "1"));
    let (mut exponents, mut factor) = ([0; 4], 1.0);
    for (product, sign) in [(above, 1), (below.trim_matches(['(', ')']), -1)] {
        for term in product.split('.') {
            let (power, (base, scale)) = SYMBOLS.iter().find_map(|&(symbol, dimension)| {
                let power = term.strip_prefix(symbol)?;
                Some((if power.is_empty() { 1 } else { power.parse().ok()? }, dimension))
            })?;
            for (sum, exponent) in exponents.iter_mut().zip(base) {
                *sum += sign * power * exponent;
            }
            factor *= scale.powi(sign * power);
        }
    }
    Some((exponents, factor))
}

#[cfg(test)]
mod tests {
    use super::dimension;

    #[test]
    fn compound_units_reduce_to_base_units() {
        assert_eq!(dimension("N.m"), Some(([1, 2, -2, 0], 1.0)));
        assert_eq!(dimension("kg/m3"), Some(([1, -3, 0, 0], 1.0)));
        assert_eq!(dimension("kg/(m.s2)"), dimension("Pa"));
        assert_eq!(dimension("1/s"), Some(([0, 0, -1, 0], 1.0)));
        assert_eq!(dimension("mile"), None);
    }
}
