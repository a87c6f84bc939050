//! `•distribution`: probability distributions.

use std::fmt::Display;
use std::rc::Rc;

use burin_array::{Array, Context, Layout, Value, limits};
use burin_eval_core::{Result, bail, error};
use rand::distr::{Distribution as Sampler, Open01};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{self as laws, ContinuousCDF, DiscreteCDF};

use crate::special::MAX_SHAPE;
use crate::{pervade, text};

#[derive(Clone)]
pub struct Distribution {
    law: Rc<dyn Law>,
    is_discrete: bool,
}

/// A family's name, the names of its parameters, their standard values if any, and its constructor.
struct Family(&'static str, &'static [&'static str], Option<&'static [f64]>, fn(&[f64]) -> Result<Distribution>);

const STANDARD: Option<&[f64]> = Some(&[0.0, 1.0]);
const PLACED: &[&str] = &["location", "scale"];

const FAMILIES: [Family; 17] = [
    Family("normal", &["mean", "standard deviation"], STANDARD, |p| continuous(laws::Normal::new(p[0], p[1]))),
    Family("uniform", &["least", "most"], STANDARD, |p| continuous(laws::Uniform::new(p[0], p[1]))),
    Family("bernoulli", &["probability"], None, |p| binomial(1.0, p[0])),
    Family("binomial", &["trials", "probability"], None, |p| binomial(p[0], p[1])),
    Family("poisson", &["mean"], None, |p| {
        if p[0] == 0.0 { binomial(0.0, 0.0) } else { discrete(laws::Poisson::new(shape(p[0])?)) }
    }),
    Family("beta", &["first shape", "second shape"], None, |p| continuous(laws::Beta::new(shape(p[0])?, shape(p[1])?))),
    Family("gamma", &["shape", "scale"], None, |p| continuous(laws::Gamma::new(shape(p[0])?, 1.0 / scale(p[1])?))),
    Family("inversegamma", &["shape", "scale"], None, |p| continuous(laws::InverseGamma::new(shape(p[0])?, p[1]))),
    Family("exponential", &["rate"], Some(&[1.0]), |p| continuous(laws::Exp::new(p[0]))),
    Family("chisquared", &["degrees of freedom"], None, |p| continuous(laws::ChiSquared::new(shape(p[0])?))),
    Family("student", &["degrees of freedom"], None, |p| continuous(laws::StudentsT::new(0.0, 1.0, shape(p[0])?))),
    Family("fisher", &["first degrees of freedom", "second degrees of freedom"], None, |p| {
        continuous(laws::FisherSnedecor::new(shape(p[0])?, shape(p[1])?))
    }),
    Family("cauchy", PLACED, STANDARD, |p| continuous(laws::Cauchy::new(p[0], p[1]))),
    Family("laplace", PLACED, STANDARD, |p| continuous(laws::Laplace::new(p[0], p[1]))),
    Family("logistic", PLACED, STANDARD, |p| {
        Ok(Distribution { law: Rc::new(Logistic { location: p[0], scale: scale(p[1])? }), is_discrete: false })
    }),
    Family("lognormal", &["mean", "standard deviation"], STANDARD, |p| continuous(laws::LogNormal::new(p[0], p[1]))),
    Family("weibull", &["shape", "scale"], None, |p| continuous(laws::Weibull::new(p[0], p[1]))),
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
            limits::try_collect((0..layout.count()).map(|_| cx.interrupt.check().map(|()| self.law.draw(&mut rng))))?;
        if self.is_discrete {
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
            Ok(if self.is_discrete && x.is_finite() { Value::int(x as i64) } else { Value::float(x, of) })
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
    crate::options::positive(&crate::imported::float(scale), "the scale")
}

fn binomial(trials: f64, probability: f64) -> Result<Distribution> {
    let trials = crate::imported::float(shape(trials)?).natural("the number of trials")?;
    discrete(laws::Binomial::new(probability, trials as u64))
}

fn continuous<L>(law: Result<L, impl Display>) -> Result<Distribution>
where
    Continuous<L>: Law + 'static,
{
    Ok(Distribution { law: Rc::new(Continuous(law.map_err(invalid)?)), is_discrete: false })
}

fn discrete<L>(law: Result<L, impl Display>) -> Result<Distribution>
where
    Discrete<L>: Law + 'static,
{
    Ok(Distribution { law: Rc::new(Discrete(law.map_err(invalid)?)), is_discrete: true })
}

fn invalid(why: impl Display) -> burin_eval_core::Error {
    error!(Domain, "the parameters are invalid: {}", why.to_string().to_lowercase())
}

/// A distribution's functions, of finite numbers and of probabilities.
trait Law {
    fn density(&self, x: f64) -> f64;
    fn cdf(&self, x: f64) -> f64;
    fn quantile(&self, p: f64) -> f64;
    fn draw(&self, rng: &mut SmallRng) -> f64;
}

struct Continuous<L>(L);

impl<L: laws::Continuous<f64, f64> + ContinuousCDF<f64, f64> + Sampler<f64>> Law for Continuous<L> {
    fn density(&self, x: f64) -> f64 {
        self.0.pdf(x)
    }

    fn cdf(&self, x: f64) -> f64 {
        self.0.cdf(x)
    }

    fn quantile(&self, p: f64) -> f64 {
        match p {
            0.0 => self.0.min(),
            1.0 => self.0.max(),
            _ => self.0.inverse_cdf(p),
        }
    }

    fn draw(&self, rng: &mut SmallRng) -> f64 {
        self.0.sample(rng)
    }
}

struct Discrete<L>(L);

impl<L: laws::Discrete<u64, f64> + DiscreteCDF<u64, f64> + Sampler<u64>> Law for Discrete<L> {
    fn density(&self, x: f64) -> f64 {
        if x >= 0.0 && x.fract() == 0.0 && x < i64::MAX as f64 { self.0.pmf(x as u64) } else { 0.0 }
    }

    fn cdf(&self, x: f64) -> f64 {
        if x < 0.0 { 0.0 } else { self.0.cdf(x as i64 as u64) }
    }

    /// The least count that can occur and whose CDF reaches `p`.
    fn quantile(&self, p: f64) -> f64 {
        let most = self.0.max();
        match p {
            _ if self.0.pmf(0) == 1.0 => 0.0,
            0.0 if most < u64::MAX && self.0.pmf(most) == 1.0 => most as f64,
            1.0 if most == u64::MAX => f64::INFINITY,
            // A sum of probabilities can fall a few bits short of the one that it equals.
            _ => self.0.inverse_cdf(if p < 1.0 { p * (1.0 - 1e-14) } else { p }) as f64,
        }
    }

    fn draw(&self, rng: &mut SmallRng) -> f64 {
        self.0.sample(rng) as f64
    }
}

struct Logistic {
    location: f64,
    scale: f64,
}

impl Law for Logistic {
    fn density(&self, x: f64) -> f64 {
        let tail = (-((x - self.location) / self.scale).abs()).exp();
        tail / (self.scale * (1.0 + tail).powi(2))
    }

    fn cdf(&self, x: f64) -> f64 {
        1.0 / (1.0 + ((self.location - x) / self.scale).exp())
    }

    fn quantile(&self, p: f64) -> f64 {
        self.location + self.scale * (p / (1.0 - p)).ln()
    }

    fn draw(&self, rng: &mut SmallRng) -> f64 {
        self.quantile(rng.sample(Open01))
    }
}
