//! `technique/NAME/SIDE`: one job without a technique and with it. Each pair is a group of its own,
//! so criterion's report draws its two sides together.

use criterion::Criterion;

use crate::subject::Subject;
use crate::techniques::TECHNIQUES;
use crate::{group, lazily};

pub fn all(criterion: &mut Criterion, subject: &Subject) {
    for technique in TECHNIQUES {
        let mut group = group(criterion, &format!("technique/{}", technique.name));
        let mut pair = lazily(|| (technique.build)(&subject.workload.scenario));
        for (index, name) in technique.sides.into_iter().enumerate() {
            group.bench_function(subject.id(name), |bencher| {
                let side = &mut pair.sides[index];
                let mut once = |_| side().expect("the job went wrong");
                bencher.iter_custom(|jobs| (0..jobs).map(&mut once).sum());
            });
        }
    }
}
