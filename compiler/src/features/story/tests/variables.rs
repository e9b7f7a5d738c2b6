//! Numbers in variables, flags, texts and arguments, and scenarios that call each other.

use crate::tests::trial::Trial;

fn story(script: &str) -> Trial {
    Trial::default().with("item", r#"{"Id": "nut"}, {"Id": "fig"}"#).with("a.scenario", script)
}

#[test]
fn variables_and_flags_count() {
    let script = r#"set v 7
        cset t "1 + 2 + ${v}"
        set u=t*2
        flag gold 5
        flag gold += u
        flag gold gold-1
        flag most 30000
        flag most ++
        action item.add id=nut count=${v}
        action item.remove id=nut count="${v} - 3"
        text "${t}, ${u}, ${gold}, ${item(nut) * -2}, ${most}.""#;
    story(script).passes(r#"expect text "10, 20, 24, -6, 30000.""#);
}

#[test]
fn a_variable_can_name_an_item() {
    let script =
        "select\noption Nut -> :nut\noption Fig -> :fig\n:nut\nset gift nut\ngoto :give\n:fig\nset gift fig
        :give\naction item.add id=${gift}\ntext A ${gift}.";
    story(script).passes("choose Fig\nexpect item fig == 1\nexpect item nut == 0\nexpect text \"A fig.\"");
}

#[test]
fn a_call_returns_and_keeps_its_own_labels() {
    let trial = story("scene: start\n---\ncall tally\n:done\ncall tally\ntext Counted ${count}.");
    let trial =
        trial.with("tally.scenario", "flag count += 1\ngoto :done\nflag count 50\n:done\nend\nflag count 90");
    trial.passes(r#"expect text "Counted 2.""#);
    assert!(trial.edited("tally.scenario", "goto :done", "call tally").refusal().contains("would never end"));
}

#[test]
fn a_flags_formula_may_start_with_a_function_and_one_that_is_taken_as_a_text_is_warned_of() {
    story("flag n = item(nut) + 3\ntext Got ${n}.").passes(r#"expect text "Got 3.""#);
    let warnings = story("flag g 8\nflag half g/2\nflag way north-east\ntext ${half} ${way}").warnings();
    assert!(matches!(&warnings[..], [only] if only.message.contains("taken as a text")), "{warnings:?}");
}
