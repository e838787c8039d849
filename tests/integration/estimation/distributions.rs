//! Tails and quantiles against R's `pt`, `qt`, `pf`, `pchisq` and `qnorm`.

use repgen::estimate::{Reference, chi_squared_tail, f_tail, normal_quantile};

use super::sample::assert_close;

#[test]
fn t_is_right_from_one_to_a_hundred_million_degrees_of_freedom() {
    // The 0.95 and 1e-30 quantiles, and the two-sided tails at 0.5 and 30.
    let cases = [
        (1.0, [6.31375151467504e+00, -3.18309886183791e+29, 7.04832764699134e-01, 2.12128048110708e-02]),
        (2.0, [2.91998558035372e+00, -7.07106781186548e+14, 6.66666666666667e-01, 1.10926268195966e-03]),
        (5.0, [2.01504837333302e+00, -1.56839255909797e+06, 6.38298871640929e-01, 7.71864862049605e-07]),
        (30.0, [1.69726088659396e+00, -4.98881955330438e+01, 6.20723004885127e-01, 6.25179163060890e-24]),
        (1000.0, [1.64637881728546e+00, -1.18543331040845e+01, 6.17185080833875e-01, 1.53746874440451e-141]),
        (100000.0, [1.64486886478497e+00, -1.14678210211617e+01, 6.17076177654418e-01, 7.37853687222182e-197]),
        (10000000.0, [1.64485377932840e+00, -1.14640626413099e+01, 6.17075088454015e-01, 1.00146136908190e-197]),
        (100000000.0, [1.64485364218916e+00, -1.14640284837207e+01, 6.17075078552178e-01, 9.83336428588268e-198]),
    ];
    for (df, expected) in cases {
        let t = Reference::Student(df);
        let actual = [t.critical_value(0.9), t.quantile(1e-30), t.p_value(0.5), t.p_value(-30.0)];
        actual.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(&[actual], &[expected], 1e-11));
    }
}

#[test]
fn other_tails_keep_their_digits() {
    let cases = [
        (f_tail(0.30, 4.0, 10.0), 8.71405528424992e-01),
        (f_tail(3.50, 7.0, 100000000.0), 9.30210326104102e-04),
        (f_tail(1.01, 5000.0, 1000000.0), 3.07234440551669e-01),
        (f_tail(200.00, 3.0, 400.0), 3.20313572500333e-79),
        (chi_squared_tail(0.01, 1.0), 9.20344325445942e-01),
        (chi_squared_tail(9.00, 10.0), 5.32103576374716e-01),
        (chi_squared_tail(1000.00, 3.0), 1.79942087653145e-216),
        (chi_squared_tail(100500.00, 100000.0), 1.31854811603384e-01),
        (normal_quantile(0.975), 1.95996398454005e+00),
        (normal_quantile(0.4), -2.53347103135800e-01),
        (normal_quantile(1e-200), -3.02055941795796e+01),
        (Reference::Normal.p_value(35.0), 2.24982141294481e-268),
    ];
    cases.into_iter().for_each(|(actual, expected)| assert_close(&[actual], &[expected], 1e-11));
}
