//! Tensors of numbers or of lanes. Loops, not closures, so that a kernel inlines all of it.

use crate::math::Mat3;
use crate::parallel::Real;
use std::ops::{Add, Mul, Sub};

/// By rows.
pub(super) type Matrix<T> = [[T; 3]; 3];

/// A symmetric tensor: xx, yy, zz, yz, xz, xy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sym<T>(pub [T; 6]);

/// The row and the column of each part of a [`Sym`].
const PLACES: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)];

#[inline(always)]
pub(super) fn dot<T: Real>(a: &[T; 3], b: &[T; 3]) -> T {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(super) fn transposed<T: Real>(m: &Matrix<T>) -> Matrix<T> {
    [[m[0][0], m[1][0], m[2][0]], [m[0][1], m[1][1], m[2][1]], [m[0][2], m[1][2], m[2][2]]]
}

/// `a bᵀ`.
#[inline(always)]
pub(super) fn times_transposed<T: Real>(a: &Matrix<T>, b: &Matrix<T>) -> Matrix<T> {
    let mut product = *a;
    for row in 0..3 {
        product[row] = [dot(&a[row], &b[0]), dot(&a[row], &b[1]), dot(&a[row], &b[2])];
    }
    product
}

#[inline(always)]
pub(super) fn times<T: Real>(a: &Matrix<T>, b: &Matrix<T>) -> Matrix<T> {
    times_transposed(a, &transposed(b))
}

/// `a + factor · b`.
#[inline(always)]
pub(super) fn plus<T: Real>(a: &Matrix<T>, b: &Matrix<T>, factor: T) -> Matrix<T> {
    let mut sum = *a;
    for row in 0..3 {
        for column in 0..3 {
            sum[row][column] = a[row][column] + b[row][column] * factor;
        }
    }
    sum
}

/// The inverse times the determinant.
#[inline(always)]
pub(super) fn adjugate<T: Real>(m: &Matrix<T>) -> Matrix<T> {
    let [x, y, z] = transposed(m);
    [cross(&y, &z), cross(&z, &x), cross(&x, &y)]
}

#[inline(always)]
fn cross<T: Real>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn to_mat3(matrix: &Matrix<f64>) -> Mat3 {
    Mat3::from(*matrix).transpose()
}

pub(super) fn from_mat3(matrix: &Mat3) -> Matrix<f64> {
    matrix.transpose().into()
}

impl<T: Real> Sym<T> {
    /// The symmetric part of `m`.
    #[inline(always)]
    pub fn of(m: &Matrix<T>) -> Self {
        let half = T::of(0.5);
        let [yz, xz, xy] = [m[1][2] + m[2][1], m[0][2] + m[2][0], m[0][1] + m[1][0]];
        Self([m[0][0], m[1][1], m[2][2], yz * half, xz * half, xy * half])
    }

    /// `a bᵀ`, which the caller knows to be symmetric.
    #[inline(always)]
    pub fn product(a: &Matrix<T>, b: &Matrix<T>) -> Self {
        let mut parts = [a[0][0]; 6];
        for index in 0..6 {
            parts[index] = dot(&a[PLACES[index].0], &b[PLACES[index].1]);
        }
        Self(parts)
    }

    #[inline(always)]
    pub fn matrix(&self) -> Matrix<T> {
        let [xx, yy, zz, yz, xz, xy] = self.0;
        [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]
    }

    #[inline(always)]
    pub fn trace(&self) -> T {
        self.0[0] + self.0[1] + self.0[2]
    }

    /// With `value` added along the diagonal.
    #[inline(always)]
    pub fn shifted(&self, value: T) -> Self {
        let [xx, yy, zz, yz, xz, xy] = self.0;
        Self([xx + value, yy + value, zz + value, yz, xz, xy])
    }

    #[inline(always)]
    pub fn deviator(&self) -> Self {
        self.shifted(self.trace() * T::of(-1.0 / 3.0))
    }

    #[inline(always)]
    pub fn norm_squared(&self) -> T {
        let [xx, yy, zz, yz, xz, xy] = self.0;
        let across = yz * yz + xz * xz + xy * xy;
        xx * xx + yy * yy + zz * zz + (across + across)
    }

    #[inline(always)]
    pub fn determinant(&self) -> T {
        let [xx, yy, zz, yz, xz, xy] = self.0;
        xx * (yy * zz - yz * yz) + xy * (yz * xz - xy * zz) + xz * (xy * yz - yy * xz)
    }
}

macro_rules! by_parts {
    ($name:ident, $method:ident, $other:ty, |$right:ident, $index:ident| $part:expr) => {
        impl<T: Real> $name<$other> for Sym<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, $right: $other) -> Self {
                for $index in 0..6 {
                    self.0[$index] = self.0[$index].$method($part);
                }
                self
            }
        }
    };
}

by_parts!(Add, add, Sym<T>, |other, index| other.0[index]);
by_parts!(Sub, sub, Sym<T>, |other, index| other.0[index]);
by_parts!(Mul, mul, T, |factor, index| factor);
