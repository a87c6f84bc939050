//! Times the app's own work for a frame: handling input, laying out, and making the triangles that the GPU is given.
//!
//! Run it with `cargo bench -p burin-notebook`. It fails if a 95th percentile is over the budget.

use std::collections::HashSet;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use burin_notebook::{App, Places};
use eframe::egui::{
    Context, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, RawInput, Rect, Shape, TouchPhase, vec2,
};
use mimalloc::MiMalloc;
use tempfile::TempDir;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

const BUDGET: Duration = Duration::from_millis(16);
const FRAMES: usize = 600;

fn main() -> ExitCode {
    println!("{:<44}{:>10}{:>10}{:>10}", "ms for a frame", "median", "p95", "longest");
    let fits = [
        report("Typing in the middle of 500 cells", typing()),
        report("Scrolling a vector of 10,000,000", scrolling("⍳10000000")),
        report("Scrolling a matrix of 100,000 by 100", scrolling("100000 100⍴⍳10000000")),
    ];
    if fits.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Every cell has run, and uses the one above, so each key makes the later half stale.
fn typing() -> Vec<Duration> {
    let cell = |at: usize| match at % 5 {
        0 => format!("⍝ %% md\n⍝ ## Part {at}\n⍝ Some *prose* about `v_{at}`.\n"),
        1 if at == 1 => "⍝ %%\nv_1←⍳12\n".into(),
        1 => format!("⍝ %%\nv_{at}←1+v_{}\n3 4⍴v_{at}\n", at - 2),
        _ => format!("⍝ %%\nmean←+/÷≢\nv_{at}←v_{0} - mean v_{0}\nv_{at}\n", at - 1),
    };
    let mut window = Window::after_running(&(0..500).map(cell).collect::<String>());
    for key in [Key::Escape].into_iter().chain([Key::J; 251]).chain([Key::Enter]) {
        window.press(Modifiers::NONE, key);
    }
    let keys = " ⋄ total←+/2×⍳100".chars().cycle().take(FRAMES);
    let times = keys.map(|key| window.frame(vec![Event::Text(key.into())])).collect();
    assert!(window.app.notebook().document().cells()[252].text.matches("total").count() > FRAMES / 20);
    times
}

/// It turns the wheel steadily, and now and then flings the grid a long way.
fn scrolling(code: &str) -> Vec<Duration> {
    let mut window = Window::after_running(code);
    let item = window.texts.iter().rfind(|(text, _)| text == "3").expect("the grid is in sight").1;
    (0..40).for_each(|_| _ = window.frame(vec![Event::PointerMoved(item)]));
    let mut seen = HashSet::new();
    let times = (0..FRAMES).map(|frame| {
        let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Trackpad);
        let delta = vec2(0.0, if frame % 60 == 59 { -200_000.0 } else { -40.0 });
        seen.extend(window.texts.drain(..).map(|(text, _)| text));
        window.frame(vec![Event::MouseWheel { unit, delta, phase, source, modifiers: Modifiers::NONE }])
    });
    let times = times.collect();
    assert!(seen.len() > FRAMES / 2, "only {} texts went by", seen.len());
    times
}

fn report(name: &str, mut times: Vec<Duration>) -> bool {
    times.sort();
    let percentiles = [50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    let [median, high, longest] = percentiles.map(|time| time.as_secs_f64() * 1000.0);
    println!("{name:<44}{median:>10.2}{high:>10.2}{longest:>10.2}");
    percentiles[1] < BUDGET
}

struct Window {
    ctx: Context,
    app: App,
    opened: Instant,
    /// What the last frame wrote, and where.
    texts: Vec<(String, Pos2)>,
    _folder: TempDir,
}

impl Window {
    fn after_running(text: &str) -> Self {
        let (ctx, folder) = (Context::default(), TempDir::new().unwrap());
        let file = folder.path().join("bench.bpl");
        fs::write(&file, text).unwrap();
        let program = env::var_os("CARGO_BIN_EXE_burin-notebook").expect("Cargo names the binary").into();
        let app = App::new(&ctx, Places { program, data: folder.path().join("data") }, None, Some(&file));
        let mut window = Self { ctx, app, opened: Instant::now(), texts: Vec::new(), _folder: folder };
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Enter);
        while window.app.notebook().progress().is_some() {
            window.frame(Vec::new());
        }
        (0..5).for_each(|_| _ = window.frame(Vec::new()));
        let notebook = window.app.notebook();
        assert!(notebook.document().cells().iter().all(|cell| notebook.failure(cell.id).is_none()));
        window
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.frame(Vec::new());
    }

    /// Gives how long it took, and then waits as for the display, while the worker and the analysis get on.
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, time: Some(self.opened.elapsed().as_secs_f64()), events, ..<_>::default() };
        let start = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.app.tend();
            self.app.show(ui);
        });
        std::hint::black_box(self.ctx.tessellate(output.shapes.clone(), output.pixels_per_point));
        let took = start.elapsed();
        let texts = output.shapes.iter().filter_map(|it| match &it.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
            _ => None,
        });
        self.texts = texts.collect();
        output.textures_delta.clear();
        thread::sleep(BUDGET.saturating_sub(took));
        took
    }
}
