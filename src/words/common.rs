//! Words that several areas share.

super::phrase::phrases! {
    "common";
    AND ["{first} and {last}", "{first} und {last}", "{first} et {last}", "{first} y {last}", "{first} e {last}",
        "{first} e {last}", "{first} en {last}"],
    AND_MORE ["{names} and {count} more", "{names} und {count} weitere", "{names} et {count} de plus",
        "{names} y {count} más", "{names} e altre {count}", "{names} e mais {count}", "{names} en nog {count}"],
    YES ["Yes", "Ja", "Oui", "Sí", "Sì", "Sim", "Ja"],
    NO ["No", "Nein", "Non", "No", "No", "Não", "Nee"],
}
