//! The words that the book adds to the text, in its language.

/// A row a word, and a column for each of `LANGUAGES`.
const WORDS: &[[&str; 7]] = &[
    ["Chapter", "Kapitel", "Chapitre", "Capítulo", "Capitolo", "Capítulo", "Hoofdstuk"],
    ["Appendix", "Anhang", "Annexe", "Apéndice", "Appendice", "Apêndice", "Bijlage"],
    ["Appendices", "Anhang", "Annexes", "Apéndices", "Appendici", "Apêndices", "Bijlagen"],
    ["References", "Literatur", "Références", "Referencias", "Bibliografia", "Referências", "Literatuur"],
    ["Contents", "Inhalt", "Table des matières", "Índice", "Indice", "Sumário", "Inhoud"],
    ["Abstract", "Zusammenfassung", "Résumé", "Resumen", "Sommario", "Resumo", "Samenvatting"],
    ["Continued", "Fortsetzung", "Suite", "Continuación", "Continua", "Continuação", "Vervolg"],
    [
        "Interpretation",
        "Interpretation",
        "Interprétation",
        "Interpretación",
        "Interpretazione",
        "Interpretação",
        "Interpretatie",
    ],
    ["Section", "Abschnitt", "Section", "Sección", "Sezione", "Seção", "Paragraaf"],
    ["Equation", "Gleichung", "Équation", "Ecuación", "Equazione", "Equação", "Vergelijking"],
    ["Figure", "Abbildung", "Figure", "Figura", "Figura", "Figura", "Figuur"],
    ["Table", "Tabelle", "Tableau", "Tabla", "Tabella", "Tabela", "Tabel"],
    ["Listing", "Listing", "Listing", "Listado", "Listato", "Listagem", "Listing"],
    ["Theorem", "Satz", "Théorème", "Teorema", "Teorema", "Teorema", "Stelling"],
    ["Lemma", "Lemma", "Lemme", "Lema", "Lemma", "Lema", "Lemma"],
    ["Corollary", "Korollar", "Corollaire", "Corolario", "Corollario", "Corolário", "Gevolg"],
    ["Proposition", "Proposition", "Proposition", "Proposición", "Proposizione", "Proposição", "Propositie"],
    ["Conjecture", "Vermutung", "Conjecture", "Conjetura", "Congettura", "Conjectura", "Vermoeden"],
    ["Definition", "Definition", "Définition", "Definición", "Definizione", "Definição", "Definitie"],
    ["Example", "Beispiel", "Exemple", "Ejemplo", "Esempio", "Exemplo", "Voorbeeld"],
    ["Exercise", "Übung", "Exercice", "Ejercicio", "Esercizio", "Exercício", "Oefening"],
    ["Solution", "Lösung", "Solution", "Solución", "Soluzione", "Solução", "Oplossing"],
    ["Remark", "Bemerkung", "Remarque", "Observación", "Osservazione", "Observação", "Opmerking"],
    ["Algorithm", "Algorithmus", "Algorithme", "Algoritmo", "Algoritmo", "Algoritmo", "Algoritme"],
    ["Assumption", "Annahme", "Hypothèse", "Supuesto", "Ipotesi", "Hipótese", "Aanname"],
    ["Proof", "Beweis", "Démonstration", "Demostración", "Dimostrazione", "Demonstração", "Bewijs"],
    ["Note", "Hinweis", "Note", "Nota", "Nota", "Nota", "Noot"],
    ["Tip", "Tipp", "Astuce", "Consejo", "Suggerimento", "Dica", "Tip"],
    ["Important", "Wichtig", "Important", "Importante", "Importante", "Importante", "Belangrijk"],
    ["Warning", "Warnung", "Avertissement", "Advertencia", "Avviso", "Aviso", "Waarschuwing"],
    ["Caution", "Vorsicht", "Attention", "Precaución", "Attenzione", "Cuidado", "Let op"],
];

const LANGUAGES: [&str; 7] = ["en", "de", "fr", "es", "it", "pt", "nl"];

/// `noun`, capitalised, in the language `lang` or else in English.
pub fn word(noun: &'static str, lang: &str) -> &'static str {
    let language = lang.split(['-', '_']).next().unwrap_or(lang);
    let column = LANGUAGES.iter().position(|known| known.eq_ignore_ascii_case(language)).unwrap_or(0);
    WORDS.iter().find(|row| row[0].eq_ignore_ascii_case(noun)).map_or(noun, |row| row[column])
}
