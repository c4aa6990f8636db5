//! A report as tables for a terminal.

use super::layout::Section;

const LINE_WIDTH: usize = 100;

pub(super) fn render(setting: &[String], sections: &[Section]) -> String {
    let mut lines = setting.to_vec();
    for section in sections {
        lines.extend([String::new(), section.title.clone(), "-".repeat(width(&section.title))]);
        lines.extend(wrapped(&section.note, "", ""));
        lines.extend(table(section));
    }
    lines.join("\n") + "\n"
}

fn table(section: &Section) -> Vec<String> {
    let rows = || section.groups.iter().flat_map(|group| &group.rows);
    let label_width = rows().map(|row| width(&row.label)).max().unwrap_or(0);
    let headings: Vec<String> = section.columns.iter().map(|&it| it.to_owned()).collect();
    let column_width = |(column, heading): (usize, &String)| {
        rows().map(|row| width(&row.cells[column])).fold(width(heading), usize::max)
    };
    let widths: Vec<usize> = headings.iter().enumerate().map(column_width).collect();
    let line = |label: &str, cells: &[String]| {
        let cells = cells.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:>width$}"));
        format!("  {label:<label_width$}{}", cells.collect::<String>())
    };
    let mut lines = vec![line("", &headings).trim_end().to_owned()];
    for group in &section.groups {
        lines.push(group.title.clone());
        lines.extend(group.rows.iter().map(|row| line(&row.label, &row.cells)));
        lines.extend(group.sentences.iter().flat_map(|sentence| wrapped(sentence, "  ", "    ")));
    }
    lines
}

fn wrapped(text: &str, first_indent: &str, later_indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(word) < LINE_WIDTH => line.extend([" ", word]),
            Some(_) => lines.push(format!("{later_indent}{word}")),
            None => lines.push(format!("{first_indent}{word}")),
        }
    }
    lines
}

fn width(text: &str) -> usize {
    text.chars().count()
}
