import numpy as np
import pytest
from scipy.integrate import quad

from ml.errors import InputError
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import ATMOSPHERE, PSI
from ml.welltest.fluid import fluid_of
from ml.welltest.gas import Gas, PseudoPressure, pseudo_critical

GAS = Gas(0.72, 333.15)  # 140 degF
INPUTS = Inputs(fluid="gas", gas_gravity=GAS.gravity, temperature=GAS.temperature)


# Computed with CoolProp 8.2.0 (HEOS) for 88% methane, 8% ethane and 4% propane by moles, of gravity 0.631.
@pytest.mark.parametrize(
    ("kelvin", "mpa", "z", "viscosity_cp", "compressibility_per_mpa"),
    [
        (320, 2, 0.9637, 0.01179, 0.5186),
        (320, 14, 0.8087, 0.01678, 0.07708),
        (360, 7, 0.9285, 0.01408, 0.1518),
        (360, 25, 0.9153, 0.02182, 0.03297),
        (420, 20, 0.9662, 0.01902, 0.04709),
        (420, 60, 1.2796, 0.03272, 0.008756),
    ],
)
def test_the_correlations_agree_with_an_equation_of_state(
    kelvin, mpa, z, viscosity_cp, compressibility_per_mpa
):
    gas, at = Gas(0.631, kelvin), np.array(mpa * 1e6)
    assert gas.z(at) == pytest.approx(z, rel=0.025)
    assert gas.viscosity(at) * 1e3 == pytest.approx(viscosity_cp, rel=0.03)
    assert gas.compressibility(at) * 1e6 == pytest.approx(compressibility_per_mpa, rel=0.02)
    assert gas.volume_factor(at) == pytest.approx(z * kelvin / 288.71 * 0.101325 / mpa, rel=0.025)


def test_the_pseudo_critical_point_is_near_methanes_for_the_lightest_gas():
    assert pseudo_critical(0.554) == pytest.approx((4.599e6, 190.6), rel=0.03)


def test_at_low_pressure_the_gas_is_ideal():
    assert GAS.compressibility(np.array(1e5)) == pytest.approx(1e-5, rel=0.01)
    pseudo = PseudoPressure.of(GAS, 1e5, 1e5).from_real(5e4)
    assert pseudo == pytest.approx(1e5 + (5e4**2 - 1e5**2) / 2e5, rel=0.002)


def test_pseudo_pressure_is_the_integral_and_goes_back_to_pressure():
    def mobility(pressure):
        return float(pressure / (GAS.viscosity(np.array(pressure)) * GAS.z(np.array(pressure))))

    pseudo = PseudoPressure.of(GAS, 2.5e7, 2.5e7)
    integral = quad(mobility, 4e6, 2.5e7, epsrel=1e-6)[0]
    assert 2.5e7 - pseudo.from_real(4e6) == pytest.approx(integral / mobility(2.5e7), rel=1e-5)
    assert pseudo.to_real(pseudo.from_real(4e6)) == pytest.approx(4e6, rel=1e-6)


def test_a_temperature_in_the_wrong_unit_is_refused():
    with pytest.raises(InputError, match="temperature and its unit"):
        Gas(0.65, 90.0)


def fluid(readings, unit, inputs=INPUTS):
    pressure = np.array([readings[0]] * 5 + readings[1:] * 3)
    return fluid_of(
        Gauge(np.arange(len(pressure)), pressure, unit), inputs, np.array(readings[1:]), readings[-1]
    )


def test_gauge_pressure_is_not_taken_for_absolute():
    absolute = fluid([ATMOSPHERE, 4e5 + ATMOSPHERE, 9e5 + ATMOSPHERE], "psia")
    relative = fluid([0.0, 4e5, 9e5], "psi")
    assert relative.properties == absolute.properties
    assert relative.linear(np.array(4e5)) == pytest.approx(absolute.linear(np.array(4e5 + ATMOSPHERE)))
    assert relative.real(relative.linear(np.array(4e5))) == pytest.approx(4e5)


def test_a_unit_that_does_not_say_its_zero_is_stated_as_an_assumption():
    assert "taken as absolute" in " ".join(fluid([4e5, 4e5, 9e5], "bar").assumptions)
    assert "taken as absolute" not in " ".join(fluid([4e5, 4e5, 9e5], "barg").assumptions)


def test_given_properties_are_kept_but_not_a_volume_factor_in_barrels():
    inputs = Inputs(**vars(INPUTS) | {"viscosity": 2e-5, "volume_factor": 1.18})
    properties = fluid([1e7, 1e7, 2000 * PSI], "psia", inputs).properties
    assert (properties.viscosity, properties.volume_factor) == (2e-5, pytest.approx(0.0067, rel=0.04))


def test_an_oils_viscosity_is_not_used_for_a_gas():
    gas = fluid([1e7, 1e7, 2000 * PSI], "psia", Inputs(**vars(INPUTS) | {"viscosity": 1.5e-3}))
    assert gas.properties.viscosity < 3e-5
    assert "viscosity given, 1.5, is set aside" in " ".join(gas.assumptions)


def test_no_property_is_made_up_for_a_gas_of_unknown_gravity():
    unknown = fluid([1e7, 1e7, 2e7], "psia", Inputs(fluid="gas"))
    assert set(vars(unknown.properties).values()) == {None}
    assert "gravity and temperature" in unknown.assumptions[0]
