//! Changes to the setup that reach into the past, and contracts that overlap.

use serde_json::json;

use crate::office::{Office, pick};

#[test]
fn a_retroactive_change_is_previewed_refused_and_then_allowed() {
    let office = Office::invoiced();
    office.write("cheaper.toml", &office.read("setup.toml").replace("99.00", "93.00"));
    let differences = json!([["99.00", "93.00"], ["51.10", "48.00"]]);

    let log = office.json("log", 0);
    let preview = office.json("setup apply cheaper.toml --preview", 0);
    assert_eq!(pick(&preview["differences"], "before after"), differences);
    let (shown, _) = office.text("setup apply cheaper.toml --preview", 0);
    assert!(shown.contains("48.00") && shown.contains("Nothing has changed"), "{shown}");
    assert_eq!(office.json("setup apply cheaper.toml", 1)["error"]["code"], "retroactive_change");
    assert_eq!(office.json("log", 0), log);

    let applied = office.json("setup apply cheaper.toml --retroactive --reason agreed", 0);
    assert_eq!(applied["differences"], preview["differences"]);
    office.json("run 2026-08", 0);
    assert_eq!(
        pick(&office.json("documents list", 0), "kind net").as_array().unwrap()[2..],
        [json!(["credit_note", "6.00"]), json!(["credit_note", "3.10"])]
    );
}

#[test]
fn an_overlap_shows_which_contract_gives_way() {
    let office = Office::set_up();
    let renewal = r#"[[contract]]
        id = "renewal"
        customer = "acc_4821"
        versions = [{ first_day = 2026-08-16, plan = "growth" }]"#;
    office.write("renewal.toml", renewal);
    office.json("setup apply renewal.toml", 0);
    office.json("run 2026-08", 0);
    let alerts = office.json("alerts list", 0);
    assert_eq!(pick(&alerts, "kind at_stake"), json!([["overlap", "51.10"]]));

    let id = alerts[0]["id"].as_str().unwrap();
    let show = format!("alerts show {id}");
    let sides = pick(&office.json(&show, 0)["sides"], "first_day");
    assert_eq!(sides, json!([["2026-01-01"], ["2026-08-16"]]));
    let (shown, _) = office.text(&show, 0);
    for (role, contract) in [("gives way", "c-4821"), ("stays", "renewal")] {
        assert!(shown.lines().any(|it| it.contains(role) && it.contains(contract)), "{shown}");
    }

    office.json(&format!("alerts confirm {id} --cause contract_overlap"), 0);
    assert_eq!(office.json("documents list", 0)[0]["net"], "99.00");
}
