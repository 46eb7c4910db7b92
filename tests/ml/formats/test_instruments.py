# ruff: noqa: E501 (lines of sample files are kept whole)
"""The layouts that gauges, loggers and phones write, each around the same few readings."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from pytest import approx

START = datetime(2026, 3, 17, 23, 58, 30)
PSI, BAR, WATER, G = 6894.757293, 1e5, 9806.65, 9.80665
PRESSURES = [250.5 + 1.25 * i for i in range(12)]

GAUGES = {
    "spartek": (PSI, """Spartek Systems\nGauge Serial Number: 76543\nMax Pressure: 10000 psi\nCalibrated: 2025/01/20\n
      Date     Time   Cum.Time   Pressure  Temperature\nyyyy/mm/dd hh:mm:ss       hr       psiA    deg C\n""",
        "{t:%Y/%m/%d %H:%M:%S}   {h:9.5f}   {p:9.3f}   85.{i}"),
    "kuster": (PSI, "K10 Quartz\nWell:,A-1\nDepth:,8500\n\nRec #,Date,Time,Elapsed (min),Pressure (psia),Temp (°F)\n",
        "{i},{t:%m/%d/%Y},{t:%I:%M:%S %p},{m},{p},201.5"),
    "pioneer": (1e3, "[Job]\nCompany = Acme\nGauge = 4411\n[Data]\nReal Date\tReal Time\tElapsed\tPressure\tTemp\n\t\tHours\tkPaA\tdegC\n",
        "{t:%d-%b-%y}\t{t:%H:%M:%S}\t{h:.4f}\t{p}\t70.1"),
    "fixed width": (PSI, "WELL TEST REPORT\n\nElapsed Time   Bottomhole Pressure   Gauge Temp\n    (min)             (psia)           (F)\n------------   ------   -----\n",
        "{m:12.2f}   {p:19.2f}   {i:10d}"),
    "one heading for date and clock": (BAR, "Timestamp Pressure(bar)\n", "{t:%Y-%m-%d %H:%M:%S} {p}"),
    "spaces and AM/PM": (PSI, "Date Time psia degF\n", "{t:%m/%d/%y %I:%M:%S %p} {p} 180.2"),
    "solinst": (WATER, "Serial_number:\n2012345\nProject ID:\nP1\nLocation:\nMW-3\nLEVEL\nUNIT: m\nOffset: 0.000000 m\nTEMPERATURE\nUNIT: °C\nDate,Time,ms,LEVEL,TEMPERATURE\n",
        "{t:%Y/%m/%d},{t:%I:%M:%S %p},0,{p},9.81"),
    "hobo": (1e3, '"Plot Title: Well 7"\n"#","Date Time, GMT-05:00","Abs Pres, kPa (LGR S/N: 1012, SEN S/N: 1012)","Temp, °C (LGR S/N: 1012, SEN S/N: 1012)","Coupler Detached (LGR S/N: 1012)"\n',
        "{i},{t:%m/%d/%y %I:%M:%S %p},{p},12.3,"),
    "in-situ": (PSI, "Report Date:,3/20/2026 10:00:00 AM\nLog Name,Test\nSample Rate,Days: 0 hrs: 00 mins: 00 secs: 30\nRecord Count,12\n\n,Elapsed Time,SN#: 1234,SN#: 1234,SN#: 1234\nDate and Time,Seconds     ,Pressure (PSI)     ,Temperature (C)    ,Depth (ft)   ,\n",
        "{t.month}/{t.day}/{t:%Y %I:%M:%S %p},{s:12.3f},{p:16.3f},   11.2,   20.{i},"),
    "campbell": (PSI, '"TOA5","CR1000","CR1000","1234","CR1000.Std.32","CPU:well.CR1","4321","Table1"\n"TIMESTAMP","RECORD","BattV","Press_Avg"\n"TS","RN","Volts","psi"\n"","","Smp","Avg"\n',
        '"{t:%Y-%m-%d %H:%M:%S}",{i},12.9,{p}'),
    "diver": (WATER / 100, "Data file for DataLogger.\n======\nCOMPANY    : <Company name>\n[Channel 1]\n  Range  =1750,0 cm\n[Data]\n12\nDate/time;Pressure[cm];Temperature[°C]\n",
        "{t:%Y/%m/%d %H:%M:%S};{c};10,25"),
    "keller": (BAR, "No;Datum;Zeit;P1 [bar];TOB1 [°C]\n", "{i};{t:%d.%m.%Y};{t:%H:%M:%S};{c};21,5"),
    "wellhead and downhole": (PSI, "Time (min),WHP (psig),Casing Pressure (psig),BHP (psia)\n", "{m},80.5,12.5,{p}"),
    "two rows of names": (PSI, "Elapsed,Casing,Bottomhole\nTime,Pressure,Pressure\nmin,psig,psia\n", "{m},12.5,{p}"),
    "historian": (BAR, "Tag,Timestamp,Value (bar),Quality\n", "PT-101,{t:%d-%b-%Y %H:%M:%S},{p},Good"),
    "numpy": (1e6, "# time_s pressure_MPa\n", "{s:.18e} {p:.18e}"),
    "quoted": (BAR, '"time min" "p bar"\n', '{m} {p}'),
    "markdown": (BAR, "| Time (s) | Pressure (bar) |\n|---|---|\n", "| {s} | {p} |"),
    "excel hint": (BAR, "sep=;\nTime (s);Pressure (bar)\n", "{s};{c}"),
    "units in cells": (PSI, "Time,Pressure\n", "{m} min,{p} psi"),
    "unit in title": (BAR, "Pressure unit: bar\nTime unit: min\nTime,Pressure\n", "{m},{p}"),
    "unix": (BAR, "timestamp,pressure_bar\n", "{unix},{p}"),
    "unix ms": (BAR, "ts,pressure_bar\n", "{unix}000,{p}"),
    "serial dates": (BAR, "Date,Pressure (bar)\n", "{serial:.9f},{p}"),
    "serial day and fraction": (BAR, "Date,Time,Pressure (bar)\n", "{day},{fraction:.9f},{p}"),
    "parts": (BAR, "Year,Month,Day,Hour,Minute,Second,Pressure (bar)\n", "{t:%Y,%m,%d,%H,%M,%S},{p}"),
    "compact": (BAR, "Time,Pressure (bar)\n", "{t:%Y%m%d%H%M%S},{p}"),
    "compact date": (BAR, "Date,Time,Pressure (bar)\n", "{t:%Y%m%d,%H:%M:%S},{p}"),
    "ctime": (BAR, "Time,Pressure (bar)\n", "{t:%a %b %d %H:%M:%S %Y},{p}"),
    "long month": (BAR, "Time;Pressure (bar)\n", "{t:%B %d, %Y %I:%M:%S %p};{p}"),
    "clock first": (BAR, "Time,Pressure (bar)\n", "{t:%H:%M:%S %d/%m/%Y},{p}"),
    "clock, then date": (BAR, "Time,Date,Pressure (bar)\n", "{t:%H:%M:%S,%d/%m/%Y},{p}"),
    "clock alone": (BAR, "Time,Pressure (bar)\n", "{t:%H:%M:%S},{p}"),
    "dotted clock": (BAR, "Aika;Pressure (bar)\n", "{t:%d.%m.%Y %H.%M.%S};{c}"),
    "spanish": (98066.5, "Fecha;Hora;Presión de fondo (kg/cm²);Temperatura (°C)\n", "{t:%d/%m/%Y;%H:%M:%S};{c};90,5"),
    "french": (BAR, "Temps écoulé (min);Pression (bar);Température\n", "{mc};{c};20,5"),
    "portuguese": (98066.5, "Tempo (min);Pressão (kgf/cm2)\n", "{mc};{c}"),
    "russian": (101325, "Дата;Время;Давление, атм;Температура, °С\n", "{t:%d.%m.%Y;%H:%M:%S};{c};60,5"),
    "russian symbols": (1e6, "t, мин;Рзаб, МПа\n", "{mc};{c}"),
    "chinese": (1e6, "序号,时间,压力（MPa）,温度（℃）\n", "{i},{t:%Y}年{t.month}月{t.day}日 {t:%H:%M:%S},{p},88.5"),
}  # fmt: skip
ENCODINGS = {
    "kuster": "cp1252",
    "solinst": "cp1252",
    "diver": "cp1252",
    "keller": "cp1252",
    "spanish": "cp1252",
}
ENCODINGS |= {"french": "cp1252", "russian": "cp1251", "russian symbols": "cp1251", "chinese": "gbk"}


def gauge_row(pattern, i):
    t, p = START + timedelta(seconds=30 * i), PRESSURES[i]
    serial = (t - datetime(1899, 12, 30)) / timedelta(days=1)
    commas = {"c": str(p).replace(".", ","), "mc": str(i / 2).replace(".", ",")}
    counts = {"unix": 1773791910 + 30 * i, "serial": serial, "day": int(serial), "fraction": serial % 1}
    return pattern.format(i=i + 1, t=t, p=p, s=30 * i, m=i / 2, h=i / 120, **commas, **counts)


@pytest.mark.parametrize("maker", GAUGES)
def test_a_gauge_layout_reads_without_questions(read, maker):
    scale, head, pattern = GAUGES[maker]
    text = head + "".join(f"{gauge_row(pattern, i)}\n" for i in range(12))
    reading = read(text.encode(ENCODINGS.get(maker, "utf-8")))
    assert (reading.summary.rows, reading.summary.questions, reading.summary.left_out) == (12, (), ())
    assert reading.data.time == approx(30.0 * np.arange(12))
    assert reading.data.pressure == approx(np.array(PRESSURES) * scale)
    assert reading.data.origin is None or reading.data.origin.replace(tzinfo=None) == START


SIGNAL = np.random.default_rng(1).normal(0, 1, (3, 400)).round(4)
LOGGERS = {
    "phyphox": (1, '"Time (s)","Acceleration x (m/s^2)","Acceleration y (m/s^2)","Acceleration z (m/s^2)","Absolute acceleration (m/s^2)"\n',
        "{s:.9E},{x:.9E},{y:.9E},{z:.9E},9.8E0"),
    "sensor logger": (1, "time,seconds_elapsed,z,y,x\n", "{ns},{s},{z},{y},{x}"),
    "physics toolbox": (1, "time,gFx,gFy,gFz,TgF\n", "{s},{x},{y},{z},1.0"),
    "endaq": (1, 'timestamp,X (100g),Y (100g),Z (100g)\n', "{t:%Y-%m-%d %H:%M:%S.%f}+00:00,{x},{y},{z}"),
    "imu": (G, "Time (s),Gyroscope X (deg/s),Gyroscope Y (deg/s),Gyroscope Z (deg/s),Accelerometer X (g),Accelerometer Y (g),Accelerometer Z (g)\n",
        "{s},0.1,0.2,0.3,{x},{y},{z}"),
    "witmotion": (G, "Time\tDevice name\tAccX(g)\tAccY(g)\tAccZ(g)\tAsX(°/s)\tAngleX(°)\tHX(uT)\tTemperature(°C)\n",
        "{t:%H:%M:%S.%f}\tWT901\t{x}\t{y}\t{z}\t0.5\t1.5\t30.5\t22.5"),
    "microseconds": (1, "micros,ax,ay,az\n", "{us},{x},{y},{z}"),
    "no headings": (1, "", "{s},{x},{y},{z}"),
    "rate in the title": (1, "Sampling Frequency: 200 Hz\nX;Y;Z\n", "{x};{y};{z}"),
    "stamps to the second": (1, "Date,Time,X,Y,Z\n", "{t:%Y-%m-%d,%H:%M:%S},{x},{y},{z}"),
    "with drilling parameters": (G, "Time (s),Depth (m),RPM,WOB (kN),Axial (g),Lateral (g),Tangential (g)\n",
        "{s},2500.5,120,80.5,{x},{y},{z}"),
}  # fmt: skip


@pytest.mark.parametrize("maker", LOGGERS)
def test_a_vibration_layout_reads_without_questions(read, maker):
    scale, head, pattern = LOGGERS[maker]
    signal = np.tile(SIGNAL, 3)
    rows = (
        pattern.format(
            s=i / 200,
            us=5000 * i,
            ns=1773791910 * 10**9 + 5 * 10**6 * i,
            t=START + timedelta(seconds=i / 200),
            x=x,
            y=y,
            z=z,
        )
        for i, (x, y, z) in enumerate(signal.T)
    )
    reading = read(head + "\n".join(rows) + "\n")
    assert (reading.summary.rows, reading.summary.questions) == (1200, ())
    assert reading.data.sample_rate_hz == approx(200)
    assert reading.data.read() == approx(signal * scale, rel=1e-5)
