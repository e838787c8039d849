//! What a data set's steps tell readers.

super::phrase::phrases! {
    "steps";
    UNMATCHED [
        "The join with {data} left {count} of {all} rows unmatched ({key}).|The join with {data} left {count} of {all} rows unmatched (the first has {key}).",
        "Bei der Verknüpfung mit {data} blieb {count} von {all} Zeilen ohne Treffer ({key}).|Bei der Verknüpfung mit {data} blieben {count} von {all} Zeilen ohne Treffer (die erste hat {key}).",
        "La jointure avec {data} a laissé {count} ligne sur {all} sans correspondance ({key}).|La jointure avec {data} a laissé {count} lignes sur {all} sans correspondance (la première a {key}).",
        "La unión con {data} dejó {count} de {all} filas sin correspondencia ({key}).|La unión con {data} dejó {count} de {all} filas sin correspondencia (la primera tiene {key}).",
        "L’unione con {data} ha lasciato {count} riga su {all} senza corrispondenza ({key}).|L’unione con {data} ha lasciato {count} righe su {all} senza corrispondenza (la prima ha {key}).",
        "A junção com {data} deixou {count} de {all} linhas sem correspondência ({key}).|A junção com {data} deixou {count} de {all} linhas sem correspondência (a primeira tem {key}).",
        "Bij de koppeling met {data} bleef {count} van de {all} rijen zonder overeenkomst ({key}).|Bij de koppeling met {data} bleven {count} van de {all} rijen zonder overeenkomst (de eerste heeft {key}).",
    ],
    FIRST_ROWS_LACK [
        "The first row has no values for {names}.|The first {count} rows have no values for {names}.",
        "Die erste Zeile hat keine Werte für {names}.|Die ersten {count} Zeilen haben keine Werte für {names}.",
        "La première ligne n’a pas de valeurs pour {names}.|Les {count} premières lignes n’ont pas de valeurs pour {names}.",
        "La primera fila no tiene valores de {names}.|Las primeras {count} filas no tienen valores de {names}.",
        "La prima riga non ha valori per {names}.|Le prime {count} righe non hanno valori per {names}.",
        "A primeira linha não tem valores de {names}.|As primeiras {count} linhas não têm valores de {names}.",
        "De eerste rij heeft geen waarden voor {names}.|De eerste {count} rijen hebben geen waarden voor {names}.",
    ],
    APPENDED_LACK [
        "The rows appended from {data} have no values for {names}.",
        "Die aus {data} angefügten Zeilen haben keine Werte für {names}.",
        "Les lignes ajoutées depuis {data} n’ont pas de valeurs pour {names}.",
        "Las filas añadidas de {data} no tienen valores de {names}.",
        "Le righe aggiunte da {data} non hanno valori per {names}.",
        "As linhas acrescentadas de {data} não têm valores de {names}.",
        "De rijen die uit {data} zijn toegevoegd, hebben geen waarden voor {names}.",
    ],
}
