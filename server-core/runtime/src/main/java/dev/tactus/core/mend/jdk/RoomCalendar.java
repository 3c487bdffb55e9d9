package dev.tactus.core.mend.jdk;

import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** A calendar that starts at the match's time and in its zone, if it is made in a step. */
public class RoomCalendar extends GregorianCalendar {
  private static final long serialVersionUID = 1;

  public RoomCalendar() {
    this(Defaults.formatLocale());
  }

  public RoomCalendar(TimeZone zone) {
    this(zone, Defaults.formatLocale());
  }

  public RoomCalendar(Locale locale) {
    this(Defaults.timeZone(), locale);
  }

  public RoomCalendar(TimeZone zone, Locale locale) {
    super(zone, locale);
    setTimeInMillis(RoomClock.currentTimeMillis());
  }

  public RoomCalendar(int year, int month, int day) {
    this(year, month, day, 0, 0);
  }

  public RoomCalendar(int year, int month, int day, int hour, int minute) {
    this(year, month, day, hour, minute, 0);
  }

  public RoomCalendar(int year, int month, int day, int hour, int minute, int second) {
    this();
    clear();
    set(year, month, day, hour, minute, second);
  }

  public static Calendar getInstance() {
    return getInstance(Defaults.formatLocale());
  }

  public static Calendar getInstance(TimeZone zone) {
    return getInstance(zone, Defaults.formatLocale());
  }

  public static Calendar getInstance(Locale locale) {
    return getInstance(Defaults.timeZone(), locale);
  }

  public static Calendar getInstance(TimeZone zone, Locale locale) {
    Calendar calendar = Calendar.getInstance(zone, locale);
    calendar.setTimeInMillis(RoomClock.currentTimeMillis());
    return calendar;
  }
}
