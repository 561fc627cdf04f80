//! A step as a reduced problem of Coulomb's contacts alone, which is all that other solvers read.
//!
//! Any other row is taken as it was solved: it holds if it was within its bounds, and otherwise it
//! keeps its impulse. So that solution is one of this problem too.

use super::exact::Posed;
use crate::error::{Error, ErrorKind, Result};
use crate::friction::{ContactProblem, Delassus, Law, Reduced};
use crate::math::{Mat3, Vec3};
use nalgebra::{DMatrix, DVector};
use std::collections::BTreeMap;

/// Rows that hold make W dense. Beyond this many, or as many rows of contacts, that takes too long.
const MAX_DENSE_ROWS: usize = 4000;
const MAX_BLOCKS: usize = 2_000_000;

/// Which of a group's rows are within their bounds.
fn holding(law: &Law, reaction: &Vec3) -> [bool; 3] {
    let near = 1e-7 * reaction.amax();
    let is_inside = |at: usize, [least, most]: [f64; 2]| {
        least + near < reaction[at] && reaction[at] < most - near
    };
    match *law {
        Law::Box(bounds) => [0, 1, 2].map(|at| is_inside(at, bounds[at])),
        Law::Disc { normal, friction, cohesion } => {
            let sticks = reaction.yz().norm() + near < friction * reaction.x.max(0.0) + cohesion;
            [is_inside(0, normal), sticks, sticks]
        }
        _ => [false; 3],
    }
}

/// A step's rows, sorted into Coulomb's contacts, rows that hold, and the rest.
struct Sorted {
    /// The group of each contact, and its friction.
    contacts: Vec<usize>,
    friction: Vec<f64>,
    /// The group and the row of each that holds.
    held: Vec<[usize; 2]>,
    /// The impulses of the rest, and zero for those two kinds.
    kept: Vec<Vec3>,
    /// For each group, its place among the contacts; and for each of its rows, among those that hold.
    places: Vec<(Option<usize>, [Option<usize>; 3])>,
}

/// W among the contacts, among the rows that hold, and from those rows to the contacts.
struct Parts {
    rows: Vec<BTreeMap<usize, Mat3>>,
    among_held: DMatrix<f64>,
    coupling: DMatrix<f64>,
}

pub(super) fn contact_problem(
    Posed { groups, global, laws, free, reactions }: &Posed,
) -> Result<ContactProblem> {
    let sorted = Sorted::new(laws, reactions);
    let Sorted { contacts, held, .. } = &sorted;
    if global.reduced_size() > MAX_BLOCKS
        || (!held.is_empty() && held.len().max(3 * contacts.len()) > MAX_DENSE_ROWS)
    {
        let why = "the step has too many contacts and joints for its reduced form";
        return Err(Error::new(ErrorKind::Limit, why));
    }
    let mut velocities = free.clone();
    global.multiply(&sorted.kept, &mut velocities);
    velocities.iter_mut().zip(free).for_each(|(velocity, free)| *velocity += free);
    let mut free: Vec<_> = contacts.iter().map(|&group| velocities[group]).collect();
    let rows = sorted.part(&global.reduced()).eliminate(held, &velocities, &mut free)?;

    let scale = |contact: usize| groups[contacts[contact]].scales.x;
    let in_si = |(row, blocks): (usize, BTreeMap<usize, Mat3>)| {
        blocks
            .into_iter()
            .map(|(column, block)| (column, block / (scale(row) * scale(column))))
            .collect()
    };
    let free = free.iter().enumerate().map(|(contact, it)| it / scale(contact)).collect();
    Ok(ContactProblem {
        delassus: Reduced(rows.into_iter().enumerate().map(in_si).collect()),
        free,
        friction: sorted.friction,
    })
}

impl Sorted {
    fn new(laws: &[Law], reactions: &[Vec3]) -> Self {
        let (mut contacts, mut friction, mut held, mut kept) =
            (Vec::new(), Vec::new(), Vec::new(), reactions.to_vec());
        let mut places = vec![(None, [None; 3]); laws.len()];
        for (group, law) in laws.iter().enumerate() {
            if let Law::Coulomb { friction: own } = *law {
                (places[group].0, kept[group]) = (Some(contacts.len()), Vec3::zeros());
                contacts.push(group);
                friction.push(own);
            }
            for row in (0..3).filter(|&row| holding(law, &reactions[group])[row]) {
                (places[group].1[row], kept[group][row]) = (Some(held.len()), 0.0);
                held.push([group, row]);
            }
        }
        Self { contacts, friction, held, kept, places }
    }

    fn part(&self, whole: &Reduced) -> Parts {
        let Self { contacts, held, places, .. } = self;
        let (mut among_held, mut coupling) = (
            DMatrix::zeros(held.len(), held.len()),
            DMatrix::zeros(held.len(), 3 * contacts.len()),
        );
        let mut rows = vec![BTreeMap::<usize, Mat3>::new(); contacts.len()];
        for ([first, second], block) in whole.blocks() {
            if let (Some(row), Some(column)) = (places[first].0, places[second].0) {
                rows[row].insert(column, *block);
            }
            for (within, row) in
                (0..3).filter_map(|within| Some((within, places[first].1[within]?)))
            {
                for column in 0..3 {
                    match places[second] {
                        (Some(contact), _) => {
                            coupling[(row, 3 * contact + column)] = block[(within, column)]
                        }
                        (_, holds) => holds[column]
                            .into_iter()
                            .for_each(|it| among_held[(row, it)] = block[(within, column)]),
                    }
                }
            }
        }
        Parts { rows, among_held, coupling }
    }
}

impl Parts {
    /// W among the contacts while the `held` rows hold, by Schur's complement. `velocities` are the
    /// groups' with no impulse of either kind; `free` are the contacts', which it corrects likewise.
    fn eliminate(
        self,
        held: &[[usize; 2]],
        velocities: &[Vec3],
        free: &mut [Vec3],
    ) -> Result<Vec<BTreeMap<usize, Mat3>>> {
        let Self { mut rows, among_held, coupling } = self;
        if held.is_empty() || rows.is_empty() {
            return Ok(rows);
        }
        let singular =
            || Error::new(ErrorKind::InvalidCall, "the step's joints cannot be eliminated");
        let response = among_held.cholesky().ok_or_else(singular)?.solve(&coupling);
        let shift = response.tr_mul(&DVector::from_iterator(
            held.len(),
            held.iter().map(|&[group, row]| velocities[group][row]),
        ));
        let stiffening = coupling.transpose() * response;
        for (row, blocks) in rows.iter_mut().enumerate() {
            free[row] -= shift.fixed_rows::<3>(3 * row);
            for column in 0..free.len() {
                let block = stiffening.fixed_view::<3, 3>(3 * row, 3 * column);
                if block.amax() > 0.0 {
                    *blocks.entry(column).or_default() -= block;
                }
            }
        }
        Ok(rows)
    }
}
