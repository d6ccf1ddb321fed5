//! `load_rows`.

use super::{assert_gives, assert_refused, refusal, run};

#[test]
fn a_table_is_read_as_it_stands() {
    let rows = "[['kind': 'Fence', 'level': 2], ['kind': 'Boss', 'level': 'X']]";
    assert_gives(
        "load_rows",
        &[
            ("Kind,Level\nFence,2\n\n,\nBoss,X", rows, ""),
            ("sep=|\nKIND|LEVEL\nFence|2\nBoss|X", rows, ""),
            ("\tKind\tLevel\t\n\tFence\t2\t\n\tBoss\tX\t", rows, ""),
            ("Crooks, all of them\n\nKind;Level\nFence;2\nBoss;X", rows, "above the header: `Crooks, all of them`"),
            ("Made,today\na,b,c\n1,2,3", "[['a': 1, 'b': 2, 'c': 3]]", "`Made,today`"),
            (",a,A\n0,1,\n1,2,", "[['a': 1, 'a_3': none, 'column_1': 0], ['a': 2, 'a_3': none, 'column_1': 1]]", ""),
            ("a,b,c\n1\n2,3", "[['a': 1, 'b': none, 'c': none], ['a': 2, 'b': 3, 'c': none]]", ""),
            ("Name\nJace, Adept\nOpt", "[['name': 'Jace, Adept'], ['name': 'Opt']]", ""),
            ("a,b", "[]", ""),
            ("Name;;\nOpt;;", "[['name': 'Opt']]", ""),
        ],
    );
}

#[test]
fn no_cell_has_a_meaning() {
    let text = "name,count\n# Opt*,0\nSideboard,\nTotal,+9\nAS,2/2";
    let rows = "[['name': '# Opt*', 'count': 0], ['name': 'Sideboard', 'count': none], \
                ['name': 'Total', 'count': 9], ['name': 'AS', 'count': '2/2']]";
    assert_gives(
        "load_rows",
        &[
            (text, rows, "kept `Total,+9` as a row"),
            ("a;b\n1,5;1.5E+01", "[['a': '1,5', 'b': 15]]", "kept a numeral as text"),
        ],
    );
}

#[test]
fn what_would_lose_a_cell_is_refused() {
    assert_refused(
        "load_rows",
        &[
            ("a,b\n1,2\n«3,Jace, Adept»\n4,5", "more cells than the header"),
            ("a,b\n«3,Jace, Adept»", "more cells than the header"),
            ("a,b\n«1,\"x»\n2,y", "runs into the next row"),
            ("a,b,c\n«1,\",x»\n2,\",y", "ditto"),
            ("| a | b |\n«|---|---|»", "Markdown"),
        ],
    );
    for (text, words) in [("[{\"a\": 1}]", "is JSON"), ("\n,,\n", "no table")] {
        assert!(run("load_rows \"a\"", text).unwrap_err().to_string().contains(words), "{text}");
    }
}

#[test]
fn load_offers_it_only_for_a_table_with_titles() {
    assert!(refusal("load", "«kind,level»\nFence,2").contains("`load_rows \"deck\"`"));
    for marked in ["«Mage;4»\nRogue;2", "AS,KH\n2D,«1H»", "4 Mage\n«Rogue»"] {
        assert!(!refusal("load", marked).contains("load_"), "{marked}");
    }
}
