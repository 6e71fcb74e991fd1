//! `gridjudge generate`.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::support::command::{Folder, gridjudge};

#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let hash = |arguments: &str| {
        let hash = Sha256::digest(gridjudge(&format!("generate {arguments}"), "").out);
        u64::from_be_bytes(hash[..8].try_into().unwrap())
    };
    assert_eq!(
        ["apps", "ball", "frame"].map(hash),
        [2393544764386452679, 3650251841213054934, 10243679489846038005]
    );
    assert_ne!(hash("frame --seed 2"), hash("frame"));
}

#[test]
fn eval_and_grade_read_the_sets_as_they_are() {
    let folder = Folder::new();
    let sets =
        ["apps", "ball", "frame"].map(|name| gridjudge(&format!("generate {name} --count 12"), ""));
    folder.write("tests.jsonl", sets.iter().map(|set| &*set.out).collect::<String>());
    let eval = folder.gridjudge("eval --strict tests.jsonl");
    assert_eq!((eval.code, eval.lines().len()), (0, 36));

    let output = |line: Value| (line["id"].as_str().unwrap().to_owned(), line["answer"].clone());
    let outputs: Map<_, _> = eval.lines().into_iter().map(output).collect();
    folder.write("perfect.jsonl", json!({"outputs": outputs}).to_string());
    let report = &folder.gridjudge("grade --tests tests.jsonl perfect.jsonl").lines()[0];
    assert!(report["points"] == 300 && report["max_points"] == 300, "{report}");
}

#[test]
fn a_folder_gets_the_same_cases_as_plain_integers() {
    for (problem, keys) in
        [("apps", "board commands"), ("ball", "n m x y queries"), ("frame", "n build_frame")]
    {
        let (folder, generate) =
            (Folder::new(), format!("generate {problem} --family boundary --count 6"));
        assert_eq!(folder.gridjudge(&format!("{generate} --out-dir set")).code, 0);
        for mut case in folder.gridjudge(&generate).lines() {
            let id = case["id"].as_str().unwrap().to_owned();
            let mut integers = Vec::new();
            for key in keys.split(' ') {
                let Some(rows) = case[key].as_array() else {
                    integers.push(case[key].to_string());
                    continue;
                };
                integers.push(rows.len().to_string());
                integers.extend(
                    (key == "board").then(|| rows[0].as_array().unwrap().len().to_string()),
                );
                integers.extend(
                    rows.iter().flat_map(|row| row.as_array().unwrap()).map(Value::to_string),
                );
            }
            assert!(folder.read(&format!("set/{id}.in")).split_whitespace().eq(&integers), "{id}");
            case["output"] = folder.read(&format!("set/{id}.ans")).into();
            assert_eq!(gridjudge("eval -", case.to_string()).lines()[0]["verdict"], "accepted");
        }
        folder.gridjudge(&format!("{generate} --out-dir set")).assert_failed("set is not empty");
    }
}

#[test]
fn the_answer_file_of_an_empty_frame_is_empty() {
    let (folder, generate) = (Folder::new(), "generate frame --family boundary --count 6");
    folder.gridjudge(&format!("{generate} --out-dir set"));
    let cases = folder.gridjudge(generate).lines();
    let empty = cases.iter().find(|case| case["expected"] == json!([])).unwrap();
    assert_eq!(folder.read(&format!("set/{}.ans", empty["id"].as_str().unwrap())), "");
}

#[test]
fn families_can_be_combined_and_the_size_is_told() {
    let run = gridjudge("generate ball --family run --family tiny --count 20", "");
    let in_group = |name| run.lines().iter().filter(|case| case["group"] == name).count();
    assert_eq!((in_group("ball-tiny"), in_group("ball-run")), (5, 15));
    assert_eq!(run.err, format!("20 cases written, {:.2} kB\n", run.out.len() as f64 / 1e3));
}

#[test]
fn a_wrong_option_names_the_right_ones() {
    gridjudge("generate ball --family tiny --family huge", "")
        .assert_failed("its families are tiny, boundary");
    gridjudge("generate ball --count 0", "").assert_failed("expected 1 to 100000");
}
