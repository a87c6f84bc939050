//! `•distribution`: probability distributions.

mod law;

use std::fmt::Display;
use std::rc::Rc;

use burin_array::{Array, Context, Layout, Value, limits};
use burin_eval_core::{Result, bail, error};
use rand::distr::{Distribution as Sampler, Open01};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use statrs::distribution as laws;

use self::law::{Closed, Law, Tailed};
use crate::incomplete::MAX_SHAPE;
use crate::{imported, pervade, text};

#[derive(Clone)]
pub struct Distribution {
    law: Rc<dyn Law>,
    draw: Rc<dyn Fn(&mut SmallRng) -> f64>,
}

/// A family's name, the names of its parameters, their standard values if any, and its constructor.
struct Family(&'static str, &'static [&'static str], Option<&'static [f64]>, fn(&[f64]) -> Result<Distribution>);

const STANDARD: Option<&[f64]> = Some(&[0.0, 1.0]);
const PLACED: &[&str] = &["location", "scale"];

const FAMILIES: [Family; 17] = [
    Family("normal", &["mean", "standard deviation"], STANDARD, |p| closed(laws::Normal::new(p[0], p[1]))),
    Family("uniform", &["least", "most"], STANDARD, |p| closed(laws::Uniform::new(p[0], p[1]))),
    Family("bernoulli", &["probability"], None, |p| binomial(1.0, p[0])),
    Family("binomial", &["trials", "probability"], None, |p| binomial(p[0], p[1])),
    Family("poisson", &["mean"], None, |p| match p[0] {
        0.0 => binomial(0.0, 0.0),
        mean => tailed(Tailed::Poisson { mean }, laws::Poisson::new(shape(mean)?)),
    }),
    Family("beta", &["first shape", "second shape"], None, |p| {
        tailed(Tailed::Beta(p[0], p[1]), laws::Beta::new(shape(p[0])?, shape(p[1])?))
    }),
    Family("gamma", &["shape", "scale"], None, |p| gamma(p[0], p[1])),
    Family("inversegamma", &["shape", "scale"], None, |p| {
        tailed(Tailed::InverseGamma { shape: p[0], scale: p[1] }, laws::InverseGamma::new(shape(p[0])?, p[1]))
    }),
    Family("exponential", &["rate"], Some(&[1.0]), |p| closed(laws::Exp::new(p[0]))),
    Family("chisquared", &["degrees of freedom"], None, |p| gamma(shape(p[0])? / 2.0, 2.0)),
    Family("student", &["degrees of freedom"], None, |p| {
        tailed(Tailed::Student(p[0]), laws::StudentsT::new(0.0, 1.0, shape(p[0])?))
    }),
    Family("fisher", &["first degrees of freedom", "second degrees of freedom"], None, |p| {
        tailed(Tailed::Fisher(p[0], p[1]), laws::FisherSnedecor::new(shape(p[0])?, shape(p[1])?))
    }),
    Family("cauchy", PLACED, STANDARD, |p| closed(laws::Cauchy::new(p[0], p[1]))),
    Family("laplace", PLACED, STANDARD, |p| closed(laws::Laplace::new(p[0], p[1]))),
    Family("logistic", PLACED, STANDARD, |p| {
        let law = Tailed::Logistic { location: p[0], scale: scale(p[1])? };
        Ok(Distribution { law: Rc::new(law), draw: Rc::new(move |rng| law.quantile(rng.sample(Open01))) })
    }),
    Family("lognormal", &["mean", "standard deviation"], STANDARD, |p| closed(laws::LogNormal::new(p[0], p[1]))),
    Family("weibull", &["shape", "scale"], None, |p| {
        tailed(Tailed::Weibull { shape: p[0], scale: p[1] }, laws::Weibull::new(p[0], p[1]))
    }),
];

impl Distribution {
    /// The distribution with this name, and with the parameters `x` or else its standard ones.
    pub fn new(name: &str, x: Option<&Value>) -> Result<Self> {
        let Some(Family(_, roles, standard, make)) = FAMILIES.iter().find(|family| family.0 == name) else {
            let names = FAMILIES.map(|family| family.0).join(", ");
            return Err(error!(Domain, "there is no distribution {}", text::quoted(name))
                .with_hint(format!("there are {names}")));
        };
        let needs = format!("the {name} distribution takes its {} on the left", roles.join(" and "));
        let finite = |item: Value| {
            item.as_real()
                .filter(|it| it.is_finite())
                .ok_or_else(|| item.unsuitable("each parameter", "finite and real"))
        };
        let parameters = match x {
            None => standard.ok_or_else(|| error!(Domain, "{needs}"))?.into(),
            Some(x) if x.rank() > 1 => bail!(Rank, "{needs}, not {}", x.describe()),
            Some(x) if x.size() != roles.len() => bail!(Length, "{needs}, not {}", x.describe()),
            Some(x) => x.items().map(finite).collect::<Result<Vec<_>>>()?,
        };
        make(&parameters).map_err(|error| error.with_hint(needs))
    }

    /// An array of shape `y`, drawn from a stream that `seed` starts.
    pub fn sample(&self, cx: &Context, seed: u64, y: &Value) -> Result<Value> {
        if y.rank() > 1 {
            bail!(Rank, "a shape must be a number or a vector, not {}", y.describe());
        }
        limits::check_rank(y.size())?;
        let layout = Layout::plain(&limits::try_collect(y.items().map(|len| len.natural("each length")))?);
        layout.shape().iter().try_for_each(|&len| limits::check_count(len))?;
        let mut rng = SmallRng::seed_from_u64(seed);
        let draws =
            limits::try_collect((0..layout.count()).map(|_| cx.interrupt.check().map(|()| (self.draw)(&mut rng))))?;
        if self.law.is_discrete() {
            return Ok(Array::new(layout, limits::collect(draws.into_iter().map(|draw| draw as i64))?).into());
        }
        pervade::floats(layout, cx.numerics.default_float(), draws.into_iter())
    }

    pub fn density(&self, cx: &Context, y: &Value) -> Result<Value> {
        pervade::monad(cx, y, &|x, of| {
            Ok(Value::float(
                if x.is_finite() {
                    self.law.density(x)
                } else if x.is_nan() {
                    x
                } else {
                    0.0
                },
                of,
            ))
        })
    }

    pub fn cdf(&self, cx: &Context, y: &Value) -> Result<Value> {
        pervade::monad(cx, y, &|x, of| {
            Ok(Value::float(if x.is_finite() { self.law.cdf(x) } else { x.clamp(0.0, 1.0) }, of))
        })
    }

    pub fn quantile(&self, cx: &Context, y: &Value) -> Result<Value> {
        pervade::monad(cx, y, &|p, of| {
            if !(0.0..=1.0).contains(&p) {
                return Err(Value::float(p, of).unsuitable("a probability", "from 0 to 1"));
            }
            let x = self.law.quantile(p);
            Ok(if self.law.is_discrete() && x.is_finite() { Value::int(x as i64) } else { Value::float(x, of) })
        })
    }
}

fn shape(shape: f64) -> Result<f64> {
    if shape > MAX_SHAPE {
        bail!(Limit, "the parameter {shape:e} is too large: the limit is {MAX_SHAPE:e}");
    }
    Ok(shape)
}

fn scale(scale: f64) -> Result<f64> {
    crate::options::positive(&imported::float(scale), "the scale")
}

fn binomial(trials: f64, chance: f64) -> Result<Distribution> {
    let count = imported::float(shape(trials)?).natural("the number of trials")?;
    tailed(Tailed::Binomial { trials: count as f64, chance }, laws::Binomial::new(chance, count as u64))
}

fn gamma(own_shape: f64, own_scale: f64) -> Result<Distribution> {
    let (shape, scale) = (shape(own_shape)?, scale(own_scale)?);
    tailed(Tailed::Gamma { shape, scale }, laws::Gamma::new(shape, scale.recip()))
}

fn closed<L: Sampler<f64> + Clone + 'static>(law: Result<L, impl Display>) -> Result<Distribution>
where
    Closed<L>: Law,
{
    let law = law.map_err(invalid)?;
    Ok(Distribution { law: Rc::new(Closed(law.clone())), draw: Rc::new(move |rng| law.sample(rng)) })
}

/// Making the sampler checks the parameters.
fn tailed(law: Tailed, sampler: Result<impl Sampler<f64> + 'static, impl Display>) -> Result<Distribution> {
    let sampler = sampler.map_err(invalid)?;
    Ok(Distribution { law: Rc::new(law), draw: Rc::new(move |rng| sampler.sample(rng)) })
}

fn invalid(why: impl Display) -> burin_eval_core::Error {
    error!(Domain, "the parameters are invalid: {}", why.to_string().to_lowercase())
}
