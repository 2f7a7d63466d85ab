//! The English words of questions about tables.

use super::vocabulary::Extreme::{Amount, Frequency, Level, Size, Time};
use super::vocabulary::{Class, Cue, Words};
use crate::table::Calendar;
use crate::table::Order::{Ascending, Descending};
use crate::table::Relation::{AtLeast, AtMost, Equals, GreaterThan, LessThan};

pub const WORDS: Words = Words { cues: CUES, classes: CLASSES, measures: MEASURES, kinds: KINDS };

#[rustfmt::skip]
const CUES: &[(Cue, &str)] = &[
    (Cue::Count, "how_many number_of numbers_of count counts how_often headcount"),
    (Cue::HowMuch, "how_much"),
    (Cue::Sum, "total totals sum altogether combined together in_all add_up adds_up added_up come_to comes_to came_to overall"),
    (Cue::Average, "average averages averaged avg mean typical typically"),
    (Cue::Extreme(Level, Descending), "highest greatest top max maximum peak best"),
    (Cue::Extreme(Level, Ascending), "lowest bottom min minimum worst"),
    (Cue::Extreme(Size, Descending), "largest biggest longest heaviest tallest widest deepest hottest warmest fastest priciest \
        most_expensive most_valuable"),
    (Cue::Extreme(Size, Ascending), "smallest shortest lightest coldest slowest cheapest least_expensive"),
    (Cue::Extreme(Amount, Descending), "most"),
    (Cue::Extreme(Amount, Ascending), "least fewest"),
    (Cue::Extreme(Frequency, Descending), "commonest busiest most_common most_commonly most_frequent most_frequently most_often \
        most_popular most_used"),
    (Cue::Extreme(Frequency, Ascending), "rarest least_common least_frequent least_often least_popular least_used"),
    (Cue::Extreme(Time, Descending), "latest last newest youngest most_recent most_recently"),
    (Cue::Extreme(Time, Ascending), "earliest first oldest eldest"),
    (Cue::Each, "per each by every"),
    (Cue::Distinct, "different distinct unique"),
    (Cue::Which, "which what whats how"),
    (Cue::Who, "who whom whos where when"),
    (Cue::List, "list show give return tell_me name_the name_all find display what_are which_are"),
    (Cue::Single, "single individual"),
    (Cue::Compare(GreaterThan), "> over above exceed exceeds exceeded exceeding in_excess_of more_than greater_than higher_than \
        larger_than bigger_than longer_than heavier_than taller_than older_than hotter_than warmer_than faster_than"),
    (Cue::Compare(AtLeast), ">= ≥ at_least greater_than_or_equal_to"),
    (Cue::Compare(LessThan), "< under below less_than fewer_than lower_than smaller_than shorter_than lighter_than younger_than \
        colder_than cheaper_than slower_than"),
    (Cue::Compare(AtMost), "<= ≤ at_most up_to within less_than_or_equal_to"),
    (Cue::Compare(Equals), "= exactly equals equal_to"),
    (Cue::Trailing(AtLeast), "+ or_more or_above or_over or_higher or_greater or_longer or_older or_later or_after and_above \
        and_over and_up onwards"),
    (Cue::Trailing(AtMost), "or_less or_fewer or_below or_under or_lower or_younger or_earlier or_before and_below and_under"),
    (Cue::During(GreaterThan), "after later_than"),
    (Cue::During(AtLeast), "since on_or_after"),
    (Cue::During(LessThan), "before prior_to earlier_than"),
    (Cue::During(AtMost), "until on_or_before by_the_end_of"),
    (Cue::Between, "between"),
    (Cue::To, "to till through ~"),
    (Cue::Or, "or"),
    (Cue::Not, "not no non never without except excluding apart_from other_than besides outside nobody no_one \
        didn't don't doesn't isn't aren't wasn't weren't hasn't haven't"),
    (Cue::Blank, "blank empty missing lack lacks unknown"),
    (Cue::Calendar(Calendar::Year), "year years"),
    (Cue::Calendar(Calendar::Quarter), "quarter quarters"),
    (Cue::Calendar(Calendar::Month), "month months"),
    (Cue::Calendar(Calendar::Day), "day days date dates"),
    (Cue::DayFirst(true), "day_first"),
    (Cue::DayFirst(false), "month_first"),
    (Cue::Beyond, "difference median percentage percent proportion ratio share next previous same other another only consecutive \
        sorted ordered_by ascending descending more less fewer higher lower than"),
];

#[rustfmt::skip]
const CLASSES: &[(Class, &str)] = &[
    (Class::Grammar, "a an the of in on at for from into as is are was were be been being am do does did has have had having i me \
        my we us our it its they them their he she his her him this that these those there here s re ve with whose about across \
        among during throughout out up all any both either also just still already so_far ever yet please currently now then can_you \
        could_you would_you do_you_know i_want i_need i'd_like one ones"),
    (Class::Neutral, "table sheet spreadsheet data dataset file csv xlsx chart according name called detail information \
        value amount figure level whole entire corresponding respective exact actual break_down breakdown broken_down split grouped \
        on_record listed recorded logged shown exist appear contain include cover substring word"),
    (Class::Verb, "get got go went gone come came put make made take took taken gave given see saw seen hold held keep kept run ran \
        bring brought log enter register submit raise report measure observe occur happen fall fell reach belong live work base \
        locate handle manage own assign mark use carry receive send sent provide create add buy bought sell sold purchase place \
        spend spent pay paid cost charge earn weigh score build built produce write wrote written teach taught play participate \
        attend involve shared"),
    (Class::Suffix, "kind type sort speed size count status"),
    (Class::Rows, "row record entry line item thing time instance case transaction event people person"),
];

#[rustfmt::skip]
const MEASURES: &[(&str, &str)] = &[
    ("spend spent expenditure money worth value valuable most_valuable pound",
        "total amount value cost spend paid billed revenue sales fee price"),
    ("cost price expensive most_expensive least_expensive priciest cheap cheapest cheaper_than",
        "cost price amount total fee fare premium rent value"),
    ("pay paid charge bill", "paid billed charge pay amount total salary fee fare premium cost price"),
    ("earn revenue income sales make made", "revenue sales income salary wage pay total amount"),
    ("sell sold unit piece", "quantity qty units sold sales revenue amount total"),
    ("people", "population attendees participants headcount"),
    ("weigh weight heavy heaviest lightest heavier_than lighter_than", "weight mass"),
    ("long longest shortest longer_than shorter_than time", "length duration hours minutes days time distance height"),
    ("tall tallest taller_than", "height"),
    ("wide widest", "width"),
    ("deep deepest", "depth"),
    ("fast fastest slowest faster_than slower_than", "speed"),
    ("big biggest largest smallest bigger_than larger_than smaller_than", "size area capacity"),
    ("old oldest eldest youngest aged older_than younger_than years_old", "age"),
    ("hot hottest warmest coldest hotter_than warmer_than colder_than degree °", "temperature temp"),
    ("high highest hottest warmest hotter_than warmer_than", "max"),
    ("low lowest coldest colder_than", "min"),
    ("rating rated score best worst", "rating score stars grade"),
];

#[rustfmt::skip]
const KINDS: &[(&str, &str)] = &[
    ("who whom whos person people", "name employee assignee owner person by staff manager customer"),
    ("where", "location city town place site venue country region"),
    ("when", "date year"),
    ("kind type", "type category kind class"),
    ("woman women female", "female f"),
    ("man men male", "male m"),
];
