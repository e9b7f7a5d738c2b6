//! A simulation's results as text.

use std::cmp::Reverse;

use super::battles::Record;
use super::growth::Growth;
use super::{Class, Fights, shown};

const LEVELS_SHOWN: [usize; 8] = [1, 2, 3, 4, 5, 10, 20, 50];

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The first row is the head. Numbers stand to the right, in all columns but `texts`.
fn aligned(rows: &[Vec<String>], texts: &[usize]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            if texts.contains(&column) { format!("{cell:width$}") } else { format!("{cell:>width$}") }
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn head(own: &[&str]) -> Vec<String> {
    own.iter().chain(&["turns", "hits", "is hit", "killed by"]).map(|name| (*name).to_owned()).collect()
}

fn row(own: &[String], fights: &Fights) -> Vec<String> {
    let mut deaths = Vec::from_iter(&fights.deaths);
    deaths.sort_by_key(|(_, count)| Reverse(**count));
    let killers = Vec::from_iter(deaths.iter().map(|(id, count)| format!("{} {count}", shown(Some(id)))));
    let [hits, is_hit] =
        [fights.hit_chance, fights.foe_hit_chance].map(|chance| chance.map_or("-".to_owned(), percent));
    [own, &[format!("{:.0}", fights.mean_turns), hits, is_hit, killers.join(", ")]].concat()
}

pub fn of_games(classes: &[Class]) -> String {
    let mut games = vec![head(&["class", "games", "won", "95% within", "unfinished", "level"])];
    let mut floors = vec![head(&["class", "floor", "reached", "died"])];
    for class in classes {
        let name = || shown(class.class.as_ref());
        let own = [
            name(),
            class.games.to_string(),
            percent(class.win_rate),
            class.win_rate_interval.map(percent).join("-"),
            class.unfinished.to_string(),
            format!("{:.1}", class.mean_level),
        ];
        games.push(row(&own, &class.fights));
        floors.extend(class.floors.iter().map(|floor| {
            let [number, reached, died] =
                [floor.floor, floor.reached, floor.died].map(|count| count.to_string());
            row(&[name(), number, reached, died], &floor.fights)
        }));
    }
    let has_several = classes.iter().any(|class| class.floors.len() > 1);
    aligned(&games, &[0, 9])
        + &if has_several { format!("\n{}", aligned(&floors, &[0, 7])) } else { String::new() }
}

pub fn of_battles(records: &[Record]) -> String {
    let mut rows = vec![
        ["enemies", "class", "battles", "won", "95% within", "unfinished", "orders", "health left"]
            .map(str::to_owned)
            .to_vec(),
    ];
    rows.extend(records.iter().map(|record| {
        vec![
            shown(Some(&record.troop)),
            shown(record.class.as_ref()),
            record.battles.to_string(),
            percent(record.win_rate),
            record.win_rate_interval.map(percent).join("-"),
            (record.battles - record.won - record.lost).to_string(),
            format!("{:.1}", record.mean_orders),
            record.health_left.map_or("-".to_owned(), percent),
        ]
    }));
    aligned(&rows, &[0, 1])
}

pub fn of_growth(growth: &Growth) -> String {
    let highest = growth.stats.first().map_or(1, |(_, values)| values.len());
    let levels = Vec::from_iter(LEVELS_SHOWN.into_iter().filter(|level| *level < highest).chain([highest]));
    let row = |name: String, value: &dyn Fn(usize) -> String| {
        Vec::from_iter([name].into_iter().chain(levels.iter().map(|level| value(*level))))
    };
    let head = row(format!("{} at level", shown(growth.class.as_ref())), &|level| level.to_string());
    let stats =
        growth.stats.iter().map(|(id, values)| row(shown(Some(id)), &|level| values[level - 1].to_string()));
    aligned(&Vec::from_iter([head].into_iter().chain(stats)), &[0])
}
