//! Parsers of options' values.

pub fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|&value: &f64| value > 0.0 && value.is_finite());
    number.ok_or("it must be a positive number")
}

pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let values: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    values
        .and_then(|values| values.try_into().ok())
        .ok_or_else(|| format!("it must be {N} numbers parted by commas"))
}
