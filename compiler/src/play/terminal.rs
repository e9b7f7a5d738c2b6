//! Shows a session on standard error, and gives it the terminal's keys.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use rpg64_emu::{ControlPort, Joystick, Stop};

use super::Session;
use super::cells::{self, COLUMNS, Cell};
use super::stick::Touch;

/// The C64's colours among the 256 that terminals agree on.
const PALETTE: [u8; 16] = [16, 231, 124, 73, 97, 71, 18, 186, 130, 58, 174, 238, 242, 150, 104, 247];
const PORT_KEY: KeyCode = KeyCode::F(9);
/// After a longer hold-up, such as a sleeping computer, the game does not race to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// Puts the terminal back as it was, however the play ends.
struct Screen {
    shown: Vec<Vec<Cell>>,
    size: (u16, u16),
    /// The terminal says when a key comes up.
    reports_releases: bool,
}

/// Until the player quits or the program ends.
pub fn play(session: &mut Session) -> io::Result<()> {
    let (mut screen, mut due) = (Screen::open()?, Instant::now());
    while session.stop == Stop::Limit {
        let start = session.c64.cycles();
        session.run_frame();
        screen.show(cells::rows(&session.c64), &hints(session.stick.port))?;
        let seconds = (session.c64.cycles() - start) as f64 / session.c64.video().cycles_per_second() as f64;
        due = if due.elapsed() > MAX_LAG { Instant::now() } else { due } + Duration::from_secs_f64(seconds);
        while event::poll(due.saturating_duration_since(Instant::now()))? {
            match event::read()? {
                Event::Key(key)
                    if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL =>
                {
                    return Ok(());
                }
                Event::Key(key) if key.code == PORT_KEY && key.is_press() => {
                    session.stick.move_to_next_port();
                    screen.shown.clear();
                }
                Event::Key(key) => give(session, key, screen.reports_releases),
                Event::Resize(columns, rows) => (screen.size, screen.shown) = ((columns, rows), Vec::new()),
                _ => {}
            }
        }
    }
    Ok(())
}

fn hints(port: Option<ControlPort>) -> Vec<&'static str> {
    let of_joystick: &[&str] = match port {
        None => &["F9      joystick"],
        Some(ControlPort::Two) => &["F9      to port 1", "Arrows  joystick 2", "Tab     fire"],
        Some(ControlPort::One) => &["F9      to cursor keys", "Arrows  joystick 1", "Tab     fire"],
    };
    [&["Ctrl-C  quit", "Esc     RUN/STOP"], of_joystick].concat()
}

fn give(session: &mut Session, key: KeyEvent, reports_releases: bool) {
    let touch = match reports_releases {
        _ if key.is_release() => Touch::Up,
        true => Touch::Down,
        false => Touch::Tap,
    };
    match switch(key.code).filter(|_| session.stick.port.is_some()) {
        Some(switch) => session.stick.touch(switch, touch),
        None if key.is_release() => {}
        None => key_name(key).into_iter().for_each(|name| session.type_key(name)),
    }
}

fn switch(key: KeyCode) -> Option<Joystick> {
    Some(match key {
        KeyCode::Up => Joystick::UP,
        KeyCode::Down => Joystick::DOWN,
        KeyCode::Left => Joystick::LEFT,
        KeyCode::Right => Joystick::RIGHT,
        KeyCode::Tab => Joystick::FIRE,
        _ => return None,
    })
}

fn key_name(key: KeyEvent) -> Option<String> {
    let name = match key.code {
        KeyCode::Char(' ') => "space".to_owned(),
        KeyCode::Char(character) if key.modifiers == KeyModifiers::CONTROL => format!("ctrl+{character}"),
        KeyCode::Char(character) if key.modifiers == KeyModifiers::ALT => format!("commodore+{character}"),
        KeyCode::Char(character) => return Some(character.into()),
        KeyCode::Enter => "return".to_owned(),
        KeyCode::Esc => "stop".to_owned(),
        KeyCode::Backspace | KeyCode::Delete => "del".to_owned(),
        KeyCode::Insert => "inst".to_owned(),
        KeyCode::PageUp => "restore".to_owned(),
        KeyCode::Home | KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right | KeyCode::F(_) => {
            key.code.to_string().to_lowercase()
        }
        _ => return None,
    };
    Some(format!("{{{name}}}"))
}

/// A common terminal is a row short, so blank rows are left out before any other.
fn fit(rows: &mut Vec<Vec<Cell>>, height: usize) {
    while rows.len() > height {
        let blank = rows.iter().rposition(|row| row.iter().all(|cell| cell.character == ' '));
        rows.remove(blank.unwrap_or(0));
    }
}

impl Screen {
    fn open() -> io::Result<Self> {
        let screen = Self { shown: Vec::new(), size: terminal::size()?, reports_releases: cfg!(windows) };
        terminal::enable_raw_mode()?;
        execute!(io::stderr(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }

    fn show(&mut self, mut rows: Vec<Vec<Cell>>, hints: &[&str]) -> io::Result<()> {
        let (mut output, (width, height)) = (Vec::new(), self.size);
        fit(&mut rows, height.into());
        if self.shown.is_empty() {
            queue!(output, ResetColor, Clear(ClearType::All))?;
            let column = COLUMNS as u16 + 4;
            for (row, hint) in (0..).zip(hints).filter(|(_, hint)| column + hint.len() as u16 <= width) {
                queue!(output, cursor::MoveTo(column, row), Print(hint))?;
            }
        }
        for (number, row) in
            rows.iter().enumerate().filter(|(number, row)| self.shown.get(*number) != Some(row))
        {
            queue!(output, cursor::MoveTo(0, number as u16))?;
            for run in row.chunk_by(|a, b| (a.ink, a.paper) == (b.ink, b.paper)) {
                let [ink, paper] =
                    [run[0].ink, run[0].paper].map(|colour| Color::AnsiValue(PALETTE[usize::from(colour)]));
                let text = String::from_iter(run.iter().map(|cell| cell.character));
                queue!(output, SetColors(Colors::new(ink, paper)), Print(text))?;
            }
        }
        self.shown = rows;
        io::stderr().write_all(&output)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that has gone needs no mending.
        let _ = execute!(
            io::stderr(),
            ResetColor,
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
