//! `•date`: moments, which are seconds since the Unix epoch, as text and as records of fields.

use std::fmt::Write;

use burin_array::{Array, Context, Value, limits};
use burin_eval_core::{Result, bail, error};
use chrono::format::{Item, ParseErrorKind, ParseResult, Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, FixedOffset, Local, Locale, NaiveDate, NaiveDateTime, TimeZone, Timelike};

use crate::{Options, imported, records, text};

type Moment = DateTime<FixedOffset>;

type Field = (&'static str, fn(&Moment) -> i64);

const FIELDS: [Field; 10] = [
    ("year", |it| it.year().into()),
    ("month", |it| it.month().into()),
    ("day", |it| it.day().into()),
    ("hour", |it| it.hour().into()),
    ("minute", |it| it.minute().into()),
    ("second", |it| it.second().into()),
    ("nanosecond", |it| it.nanosecond().into()),
    ("weekday", |it| it.weekday().number_from_monday().into()),
    ("ordinal", |it| it.ordinal().into()),
    ("iso_week", |it| it.iso_week().week().into()),
];

/// The forms of ISO 8601 that are read without a pattern.
const ISO_PATTERNS: [&str; 6] = ["%F", "%+", "%FT%T%.f", "%F %T%.f", "%FT%R", "%F %R"];

pub fn read(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let options = Options::read("•date", x, &["pattern", "zone"], Some("pattern"))?;
    let zone = Zone::new(&options)?;
    if records::is_record(y) {
        return from_fields(cx, y, zone);
    }
    let own = options.text("pattern")?;
    let patterns = own.as_deref().map_or(ISO_PATTERNS.to_vec(), |own| vec![own]);
    let patterns = patterns.into_iter().map(|it| compile(it, Locale::POSIX)).collect::<Result<Vec<_>>>()?;
    let frame = records::frame(y);
    let moments = (0..frame.count()).map(|at| {
        cx.interrupt.check()?;
        let written = records::case(y, at).text("each date")?;
        let mut impossible = false;
        for pattern in &patterns {
            match parse(&written, pattern) {
                Ok((local, offset)) => return offset.map_or(zone, Zone::Fixed).moment(local),
                Err(why) => impossible |= matches!(why.kind(), ParseErrorKind::OutOfRange | ParseErrorKind::Impossible),
            }
        }
        let written = text::quoted(&written);
        Err(match &own {
            _ if impossible => error!(Domain, "there is no such date or time as {written}"),
            Some(own) => error!(Domain, "{written} isn't a whole date in the pattern {}", text::quoted(own)),
            None => error!(Domain, "{written} isn't a date like \"2024-01-31\" or \"2024-01-31T09:30:00Z\"")
                .with_hint("a pattern on the left reads another layout, as in \"%d/%m/%Y\" •date \"31/01/2024\""),
        })
    });
    records::results(&frame, limits::try_collect(moments)?, imported::float(0.0))
}

pub fn write(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let options = Options::read("•date⁻¹", x, &["pattern", "zone", "locale"], Some("pattern"))?;
    let (zone, frame) = (Zone::new(&options)?, burin_array::Layout::plain(y.shape()));
    let moments = limits::try_collect(y.items().map(|item| cx.interrupt.check().and_then(|()| zone.locate(&item))))?;
    let Some(pattern) = options.text("pattern")? else {
        if options.has("locale") {
            bail!(Domain, "the option \"locale\" needs a \"pattern\"");
        }
        let column = |&(name, read): &Field| {
            let items = limits::collect(moments.iter().map(|moment| Value::int(read(moment))))?;
            Ok((name, records::results(&frame, items, Value::int(0))?))
        };
        return Array::record(FIELDS.iter().map(column).collect::<Result<Vec<_>>>()?).map(Value::from);
    };
    let locale = options.text("locale")?.map_or(Ok(Locale::POSIX), |name| {
        name.parse().map_err(|_| error!(Domain, "{} isn't a locale such as \"fr_FR\"", text::quoted(&name)))
    })?;
    let items = compile(&pattern, locale)?;
    let texts = moments.iter().map(|moment| {
        cx.interrupt.check()?;
        let mut out = String::new();
        write!(out, "{}", moment.format_localized_with_items(items.iter(), locale))
            .map_err(|_| error!(Domain, "the pattern {} can only be used for reading", text::quoted(&pattern)))?;
        text::value(&out)
    });
    records::results(&frame, limits::try_collect(texts)?, "".into())
}

fn compile(pattern: &str, locale: Locale) -> Result<Vec<Item<'_>>> {
    let items = StrftimeItems::new_with_locale(pattern, locale).parse();
    items.map_err(|_| error!(Domain, "the pattern {} has an unknown % specifier", text::quoted(pattern)))
}

/// The time on the clock, and its offset if the text gives one. An absent hour or minute is 0.
fn parse(written: &str, pattern: &[Item]) -> ParseResult<(NaiveDateTime, Option<FixedOffset>)> {
    let mut parsed = Parsed::new();
    chrono::format::parse(&mut parsed, written, pattern.iter())?;
    if parsed.timestamp().is_some() && parsed.offset().is_none() {
        parsed.set_offset(0)?;
    } else if parsed.timestamp().is_none() {
        if parsed.hour_mod_12().is_none() {
            parsed.set_hour(0)?;
        }
        if parsed.minute().is_none() {
            parsed.set_minute(0)?;
        }
    }
    let offset = parsed.offset().map(|_| parsed.to_fixed_offset()).transpose()?;
    Ok((parsed.to_naive_datetime_with_offset(parsed.offset().unwrap_or(0))?, offset))
}

fn from_fields(cx: &Context, y: &Value, zone: Zone) -> Result<Value> {
    let names = FIELDS.map(|(name, _)| name);
    let given = Options::read("a date", Some(y), &names, None)?;
    if !given.has("year") {
        bail!(Domain, "a record of a date needs a \"year\"");
    }
    let frame = records::common_frame(names[..7].iter().filter_map(|name| given.get(name)), "the fields of the dates")?;
    let moments = (0..frame.count()).map(|at| {
        cx.interrupt.check()?;
        let mut fields = [0, 1, 1, 0, 0, 0, 0];
        for (field, name) in fields.iter_mut().zip(names) {
            if let Some(value) = given.get(name) {
                *field = records::case(value, at).whole(name)?;
            }
        }
        let [year, month, day, hour, minute, second, nanosecond] = fields;
        let part = |field: i64| u32::try_from(field).ok();
        let local = || {
            let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, part(month)?, part(day)?)?;
            date.and_hms_nano_opt(part(hour)?, part(minute)?, part(second)?, part(nanosecond)?)
        };
        zone.moment(local().ok_or_else(|| {
            error!(
                Domain,
                "there is no such date or time as {year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"
            )
        })?)
    });
    records::results(&frame, limits::try_collect(moments)?, imported::float(0.0))
}

#[derive(Clone, Copy)]
enum Zone {
    Local,
    Fixed(FixedOffset),
}

impl Zone {
    fn new(options: &Options) -> Result<Self> {
        let zone = options.get("zone").cloned().unwrap_or(Value::int(0));
        if zone.as_text().is_some_and(|name| name == "local") {
            return Ok(Self::Local);
        }
        let offset = zone.as_whole().and_then(|east| FixedOffset::east_opt(east.try_into().ok()?));
        let wanted = "\"local\", or whole seconds east of UTC and less than a day";
        offset.map(Self::Fixed).ok_or_else(|| zone.unsuitable("the option \"zone\"", wanted))
    }

    /// The moment at which this zone's clocks first show a time. It has 64 bits, since 32 can't tell seconds apart.
    fn moment(self, local: NaiveDateTime) -> Result<Value> {
        let moment = match self {
            Self::Local => Local.from_local_datetime(&local).earliest().map(|it| it.to_utc()),
            Self::Fixed(offset) => offset.from_local_datetime(&local).earliest().map(|it| it.to_utc()),
        };
        let moment = moment.ok_or_else(|| error!(Domain, "the zone's clocks never show {local}"))?;
        Ok(imported::float(moment.timestamp() as f64 + f64::from(moment.timestamp_subsec_nanos()) / 1e9))
    }

    fn locate(self, item: &Value) -> Result<Moment> {
        let seconds = item.as_real().ok_or_else(|| item.unsuitable("each moment", "a real number"))?;
        let nanoseconds = ((seconds - seconds.floor()) * 1e9).round().min(999_999_999.0);
        let moment = DateTime::from_timestamp(seconds.floor() as i64, nanoseconds as u32);
        // Staying clear of the calendar's ends leaves room for any offset.
        let Some(moment) = moment.filter(|it| !seconds.is_nan() && it.year().abs() < 262_000) else {
            return Err(item.unsuitable("each moment", "within 262,000 years of year 0"));
        };
        Ok(match self {
            Self::Local => moment.with_timezone(&Local).fixed_offset(),
            Self::Fixed(offset) => moment.with_timezone(&offset),
        })
    }
}
