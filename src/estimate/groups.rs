//! Groups of rows, and their members.

/// Each row's group, below `levels`. Levels that no row has are allowed, and are not counted.
#[derive(Clone, Copy, Debug)]
pub struct Factor<'a> {
    pub codes: &'a [u32],
    pub levels: usize,
}

/// For each group, the positions of its members, which rise unless they are [`Members::ordered_by`] something.
pub struct Members {
    starts: Vec<usize>,
    positions: Vec<u32>,
}

impl Members {
    pub fn of(factor: Factor) -> Members {
        let mut starts = vec![0; factor.levels + 1];
        for (level, size) in factor.sizes().into_iter().enumerate() {
            starts[level + 1] = starts[level] + size as usize;
        }
        // As a panel's units mostly are.
        if factor.codes.is_sorted() {
            return Members { starts, positions: (0..factor.codes.len() as u32).collect() };
        }
        let (mut next, mut positions) = (starts.clone(), vec![0; factor.codes.len()]);
        for (position, &code) in factor.codes.iter().enumerate() {
            positions[next[code as usize]] = position as u32;
            next[code as usize] += 1;
        }
        Members { starts, positions }
    }

    /// With each group's members in the order of their levels. `None` if two of one group have the same level.
    pub fn ordered_by(&self, Factor { codes, levels }: Factor) -> Option<Members> {
        let mut last_group = vec![usize::MAX; levels];
        let mut is_new = |group, position: u32| {
            std::mem::replace(&mut last_group[codes[position as usize] as usize], group) != group
        };
        self.iter().enumerate().all(|(group, members)| members.iter().all(|at| is_new(group, *at))).then(|| {
            let mut positions = self.positions.clone();
            for ends in self.starts.windows(2) {
                positions[ends[0]..ends[1]].sort_unstable_by_key(|position| codes[*position as usize]);
            }
            Members { starts: self.starts.clone(), positions }
        })
    }

    pub fn get(&self, group: usize) -> &[u32] {
        &self.positions[self.starts[group]..self.starts[group + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.starts.len() - 1).map(|group| self.get(group))
    }
}

impl Factor<'_> {
    pub(super) fn sizes(self) -> Vec<u32> {
        let mut sizes = vec![0; self.levels];
        self.codes.iter().for_each(|&code| sizes[code as usize] += 1);
        sizes
    }

    /// For each level, whether some row has it.
    pub(super) fn used(self) -> Vec<bool> {
        let mut used = vec![false; self.levels];
        for codes in self.codes.chunks(4096.max(4 * self.levels)) {
            codes.iter().for_each(|&code| used[code as usize] = true);
            if !used.contains(&false) {
                break;
            }
        }
        used
    }

    pub fn levels_in_use(self) -> usize {
        self.used().into_iter().filter(|used| *used).count()
    }

    /// How many levels these rows have.
    pub fn levels_among(self, rows: &[usize]) -> usize {
        Factor { codes: &Vec::from_iter(rows.iter().map(|&row| self.codes[row])), ..self }.levels_in_use()
    }

    /// The sum of the values in each level that has any. They are those of the first rows.
    pub(super) fn sums(self, values: &[f64]) -> Vec<f64> {
        let mut sums: Vec<Option<f64>> = vec![None; self.levels];
        values.iter().zip(self.codes).for_each(|(value, &code)| *sums[code as usize].get_or_insert(0.0) += value);
        sums.into_iter().flatten().collect()
    }

    /// Whether `alike` holds between each row and the first of its group.
    pub(super) fn is_uniform(self, alike: impl Fn(usize, usize) -> bool) -> bool {
        let mut firsts = vec![None; self.levels];
        self.codes.iter().enumerate().all(|(row, &code)| alike(row, *firsts[code as usize].get_or_insert(row)))
    }

    /// Whether each of its groups lies within one of `other`'s.
    pub(super) fn is_nested_in(self, other: Factor) -> bool {
        std::ptr::eq(self.codes, other.codes) || self.is_uniform(|a, b| other.codes[a] == other.codes[b])
    }

    /// For each of its levels and then each of `other`'s, one level of the set that chains of rows link it to.
    pub fn connected_sets(self, other: Factor) -> Vec<usize> {
        fn root(parents: &mut [usize], mut level: usize) -> usize {
            while parents[level] != level {
                parents[level] = parents[parents[level]];
                level = parents[level];
            }
            level
        }
        let mut parents: Vec<usize> = (0..self.levels + other.levels).collect();
        for (&own, &linked) in self.codes.iter().zip(other.codes) {
            let own = root(&mut parents, own as usize);
            parents[own] = root(&mut parents, self.levels + linked as usize);
        }
        (0..parents.len()).map(|level| root(&mut parents, level)).collect()
    }

    /// A code for each pair of levels that occurs, and how many there are.
    pub(super) fn crossed(self, other: Factor) -> (Vec<u32>, usize) {
        let (mut codes, mut latest, mut count) = (vec![0; self.codes.len()], vec![None; other.levels], 0);
        for rows in Members::of(self).iter() {
            let first = count;
            for &row in rows {
                let latest = &mut latest[other.codes[row as usize] as usize];
                codes[row as usize] = latest.filter(|code| *code >= first).unwrap_or(count);
                *latest = Some(codes[row as usize]);
                count = count.max(codes[row as usize] + 1);
            }
        }
        (codes, count as usize)
    }
}
