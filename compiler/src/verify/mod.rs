//! Runs the bytes that are about to be shipped, and compares them with the reference and the models.

mod cells;
pub mod crawl;
mod dungeon;
pub mod formula;
mod layout;
mod library;
mod machine;
mod meddle;
mod menu;
mod oracle;
mod pages;
pub mod party;
pub mod play;
mod player;
mod reader;
mod records;
mod rig;
mod session;
mod walk;

use fastrand::Rng;
use rpg64_backend::codegen::Routine;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;
use serde::Serialize;

use crate::features::dungeon::game::Game;
use crate::features::story::Novel;
use crate::game::options;
use crate::game::product::Product;
pub use library::verify_library;
use machine::Machine;
pub use machine::Program;
use menu::Mode;
use party::Party;
use play::Play;
use reader::{Break, Reader};
pub use rig::Rig;
use session::Session;
pub use session::Sessions;
use walk::{Memory, Taken, Walk};

/// Used when the game's own seed is left to the timers, so that a failure can be repeated.
pub const DEFAULT_SEED: u32 = 64;
/// For the games on a machine in turn, the share of turns out of 8 in which the player strays.
const STRAYS: [u8; 4] = [6, 0, 1, 0];
/// On each start of the machine, for as long as a branch has not been taken.
const MAX_WALKS: usize = 6;
const MIN_KEYS_IN_A_WALK: usize = 60;

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub cases: usize,
    /// These were all the cases there are.
    pub exhaustive: bool,
}

impl Check {
    fn sampled(name: &str, cases: usize) -> Self {
        Self { name: name.to_owned(), cases, exhaustive: false }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    pub seed: u32,
    pub checks: Vec<Check>,
    /// Each of these is 0 for a game that has no such thing.
    pub longest_turn_cycles: u64,
    /// The median.
    pub usual_turn_cycles: u64,
    pub longest_floor_cycles: u64,
    pub longest_sheet_cycles: u64,
}

pub fn verify_formula(
    routine: &Routine,
    program: Program,
    cases: formula::Cases,
) -> Checked<formula::Outcome> {
    let mut machine = Machine::load(program, Video::Pal, Ram::Junk(DEFAULT_SEED.into()), DEFAULT_SEED)?;
    formula::check_on(&mut machine, routine, cases, &mut Rng::with_seed(DEFAULT_SEED.into()))
}

/// `fixed_seed` is the one built into the game, if any.
pub fn verify_game(product: &Product, program: Program, fixed_seed: Option<u32>) -> Checked<Report> {
    let seed = fixed_seed.unwrap_or(DEFAULT_SEED);
    let (mut rng, sessions) =
        (Rng::with_seed(seed.into()), Sessions { shell: product.shell(), program, seed, fixed_seed });
    let mut report = Report { seed, ..Report::default() };
    let mut rules_rng = rng.fork();
    let (rules, play) = rayon::join(
        || product.engine().map(|engine| Rig::start(engine, program, seed)?.check_all(&mut rules_rng)),
        || match product {
            Product::Dungeon(game) => verify_dungeon(game, &sessions, &mut report, &mut rng),
            Product::Crawl(crawl) => crawl::verify(crawl, &sessions, &mut report, &mut rng),
            Product::Story(novel) => verify_novel(novel, &sessions, &mut report, &mut rng),
        },
    );
    // A fault in the rules shows in play too, but is plainer here.
    let (checks, longest_sheet_cycles) = rules.transpose()?.unwrap_or_default();
    play?;
    report.checks.splice(..0, checks);
    report.longest_sheet_cycles = longest_sheet_cycles;
    Ok(report)
}

fn verify_dungeon<'a>(
    game: &'a Game,
    sessions: &Sessions<'a>,
    report: &mut Report,
    rng: &mut Rng,
) -> Checked<()> {
    for rule in game.rules.all() {
        let outcome = formula::check(&mut sessions.spare_machine(rng)?, rule, rng)?;
        report.checks.push(Check {
            name: rule.labels.routine.clone(),
            cases: outcome.cases,
            exhaustive: outcome.exhaustive,
        });
    }
    let party = game
        .engine
        .as_ref()
        .map(|engine| sessions.spare_machine(rng).map(|calculator| Party::new(engine, calculator)));
    let (mut play, mut games) =
        (Play { game, party: party.transpose()?, calculator: sessions.spare_machine(rng)? }, 0);
    sessions.run(report, rng, &mut |session, rng| {
        games += 1;
        play.game(session, STRAYS[(games - 1) % STRAYS.len()], rng)
    })
}

fn verify_novel<'a>(
    novel: &'a Novel,
    sessions: &Sessions<'a>,
    report: &mut Report,
    rng: &mut Rng,
) -> Checked<()> {
    let (story, mut taken, mut walks) = (&novel.story, Taken::new(), 0);
    let (mut party, branches) =
        (Party::new(&story.engine, sessions.spare_machine(rng)?), walk::branches(story));
    let keys_left = MIN_KEYS_IN_A_WALK + 2 * story.step_texts.len();
    let mut walk = |session: &mut Session<'a>, rng: &mut Rng, taken: &mut Taken| {
        (party.dice, session.menu.mode, walks) = (session.dice, Mode::Playing, walks + 1);
        party.reset()?;
        // A story that never waits for a key is named by the walk, so this may run out of time.
        let start = session.type_key(b' ');
        let reader = Reader {
            story,
            session,
            party: &mut party,
            rng,
            page: Default::default(),
            is_unread: false,
            keys_left,
            is_curious: true,
        };
        let mut walk = Walk { reader, memory: &mut Memory::default(), taken, meddles: walks > 4 };
        let mut end = walk.scenes(novel.entry);
        while end.is_ok() {
            walk.reader.keys_left = walk.reader.keys_left.min(8);
            end = walk.reader.sheet("final_keys");
        }
        if let Err(Break::Failure(failure)) = end { Err(failure) } else { start }
    };
    sessions.run(report, rng, &mut |session, rng| {
        walk(session, rng, &mut taken)?;
        (1..MAX_WALKS)
            .try_for_each(|_| if taken.len() < branches { walk(session, rng, &mut taken) } else { Ok(()) })
    })?;
    report.checks.push(Check {
        name: "branches".to_owned(),
        cases: taken.len(),
        exhaustive: taken.len() == branches,
    });
    Ok(())
}

impl options::Game {
    pub fn verify(&self) -> Checked<Report> {
        verify_game(&self.product, Program { prg: &self.image.prg(), image: &self.image }, self.seed)
    }
}
