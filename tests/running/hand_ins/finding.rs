//! Whose file is for which problem.

use super::*;

#[test]
fn everybody_in_a_messy_folder_gets_a_report() {
    let (folder, good) = (course(), ball("return 4"));
    let graded = "plain.py \u{1100}\u{1161}.py any/answer.py deep/hw/src/BALL.PY paper.py";
    let doubtful = "twice.py twice.cpp both.py both/ball.py two/ball.py two/old/ball.py \
                    stray/a.py stray/b.py packed.zip text.txt other.c inner/work.zip";
    let clutter = "README.md paper.pdf .DS_Store __MACOSX/any/._answer.py any/._answer.py";
    for name in [graded, doubtful, clutter].iter().flat_map(|names| names.split_whitespace()) {
        folder.write(&format!("class/{name}"), &good);
    }
    folder.write("class/module/ball.py", format!("import four\n{}", ball("return four.IT")));
    folder.write("class/module/four.py", "IT = 4").write("class/linked/.keep", "");
    folder.write("class/driver/solution.py", &good).write("class/driver/try.py", "import solution");
    let class = folder.path().join("class");
    std::fs::create_dir(class.join("empty")).unwrap();
    for (target, link) in
        [("plain.py", "link.py"), ("any", "alias"), ("plain.py", "linked/ball.py")]
    {
        symlink(class.join(target), class.join(link)).unwrap();
    }
    assert!(
        std::process::Command::new("mkfifo").arg(class.join("pipe.py")).status().unwrap().success()
    );

    let finished = folder.gridjudge(GRADE);
    let mut expected = json!({"empty": "missing_output"});
    for id in ["plain", "가", "any", "deep", "paper", "module"] {
        expected[id] = json!("accepted");
    }
    for id in
        "driver twice both two stray packed text other inner link alias linked pipe".split(' ')
    {
        expected[id] = json!("invalid_input");
    }
    assert_eq!(outcomes(&finished), expected, "{finished:?}");
    assert_eq!(finished.code, 3);
    assert!(finished.err.contains(r#""README.md", "__MACOSX", "paper.pdf""#), "{finished:?}");
    let ids = column(&finished.lines(), "id");
    assert!(ids.as_array().unwrap().is_sorted_by_key(Value::as_str), "{ids}");
}

#[test]
fn a_set_of_several_problems_needs_their_names() {
    let (folder, good) = (Folder::with_example_tests(), ball("return 4"));
    for name in "s1/ball.py s1/notes.pdf s2.py s3/answer.py s4/ball.py s4/frame.c".split(' ') {
        folder.write(&format!("class/{name}"), &good);
    }
    let lines = folder.gridjudge(GRADE).lines();
    assert_eq!(column(&lines, "points"), json!([20, null, null, null]));
    assert_eq!(lines[0]["verdicts"]["t4"], "missing_output");
    for (line, name) in lines[1..].iter().zip(["s2.py", "answer.py", "frame.c"]) {
        assert!(line["error"].as_str().unwrap().contains(name), "{line}");
    }
}
