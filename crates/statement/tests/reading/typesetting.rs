use judge_statement::typeset::{Markup, typeset};

fn body(text: &str, markup: Markup) -> String {
    let latex = typeset(text, markup, "T", &["1 2\n".into(), "3\n".into()]).latex;
    latex.split_once("\\problemname{T}\n\n").unwrap().1.replace("\\noindent ", "").trim_end().into()
}

#[test]
fn text_stays_text() {
    let text = "100% of a_b & #1 cost $5 or $10 -- \\input{x} ~";
    let latex =
        r"100\% of a\_b \& \#1 cost \$5 or \$10 -\/- \textbackslash{}input\{x\} \textasciitilde{}";
    assert_eq!([body(text, Markup::Markdown), body(text, Markup::Other)], [latex, latex]);
    assert!(typeset("", Markup::Other, "a\n}%", &[]).latex.contains("\\problemname{a \\}\\%}"));
}

#[test]
fn a_formula_that_may_not_compile_is_set_as_it_was_typed() {
    assert_eq!(body(r"$a \lt b ≤ 10^{5}$", Markup::Markdown), r"$a < b \le  10^{5}$");
    let odd = typeset(r"<p><var>\input{x}</var> and <var>a^</var></p>", Markup::Other, "T", &[]);
    assert_eq!(odd.odd_formulas, [r"\input{x}", "a^"]);
    assert!(!odd.latex.contains("\\input"));
}

#[test]
fn the_samples_go_and_what_explains_them_stays() {
    let markdown = "# T\n## Input\n```\n1 2\n```\n## Sample Input 1\n```\n1 2\n```\n## Sample Output 1\n```\n3\n```\nAdd.\n\
        ## Sample Input 2\n```\n7 7\n```";
    let latex = "\\section*{Input}\n\n\\begin{verbatim}\n1 2\n\\end{verbatim}\n\n\\section*{Sample Output 1}\n\nAdd.\n\n\
        \\section*{Sample Input 2}\n\n\\begin{verbatim}\n7 7\n\\end{verbatim}";
    assert_eq!(body(markdown, Markup::Markdown), latex);
    let paste = "Input\nA B\nSample Input 1\n1 2\nSample Output 1\n3\n";
    assert_eq!(body(paste, Markup::Other), "\\section*{Input}\n\nA B");
}

#[test]
fn markdown_keeps_its_lists_tables_and_pictures() {
    let own = typeset(
        "1. *a*\n\n|x|y|\n|-|-|\n|1|2|\n\n![z](pictures/z.png)",
        Markup::Markdown,
        "T",
        &[],
    );
    for part in
        ["\\begin{enumerate}\n\\item \\emph{a}", "x & y \\\\ \\hline\n1 & 2", "{picture-1.png}"]
    {
        assert!(own.latex.contains(part), "{}", own.latex);
    }
    assert_eq!(own.pictures, ["pictures/z.png"]);
}

#[test]
fn what_a_statement_means_survives_markdown_and_the_fonts() {
    let meanings = [
        ("⌊x⌋ 10⁵⁶ $Aᵢ$", r"$\lfloor${}x$\rfloor${} 10${}^5${}${}^6${} $A{}_i$"),
        ("2*3*4 and *this*", r"2*3*4 and \emph{this}"),
        ("[rules](a_b)", r"rules (\texttt{a\_b})"),
        ("3. c", "\\setcounter{enumi}{2}"),
        ("| a | b |\n|-|-|\n| $|S| < 9$ | $5 |", r"$|S| < 9$ & \$5"),
    ];
    for (markdown, latex) in meanings {
        assert!(
            body(markdown, Markup::Markdown).contains(latex),
            "{}",
            body(markdown, Markup::Markdown)
        );
    }
    assert_eq!(typeset("é ≤ 한", Markup::Other, "T", &[]).odd_letter, Some('한'));
}

#[test]
fn html_keeps_its_powers_or_says_that_it_cannot() {
    assert_eq!(
        body("<p>10<sup>9</sup>+a<sub>i</sub></p>", Markup::Other),
        "10${}^{9}${}+a${}_{i}${}"
    );
    let power = "<math><msup><mn>10</mn><mn>5</mn></msup></math>";
    let lacks = |html: &str| typeset(html, Markup::Other, "T", &[]).lacks_a_picture;
    assert!(lacks(power) && !lacks(&format!("<span class=katex>{power}</span>")));
}

#[test]
fn latex_keeps_its_definitions_and_no_environment_that_cannot_stand_there() {
    let whole =
        "\\documentclass{article}\n\\newcommand{\\N}{100}\n\\begin{document}\\N\\end{document}";
    assert_eq!(body(whole, Markup::Latex), "\\newcommand{\\N}{100}\n\\N");
    let olymp = "\\begin{problem}{T}{a}{b}{c}{d}\\Example\\begin{example}\\exmp{1 2}{3}\\end{example}\\end{problem}";
    assert!(!body(olymp, Markup::Latex).contains("example"));
    let aligned = body(r"$$\begin{align}a&=b\end{align}$$", Markup::Markdown);
    assert!(aligned.contains(r"\begin{aligned}a&=b\end{aligned}"), "{aligned}");
    assert_eq!(typeset(r"$\begin{x}\end{x}$", Markup::Markdown, "T", &[]).odd_formulas.len(), 1);
}
