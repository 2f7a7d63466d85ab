//! The English words of tables and of questions about them.

use super::Order::{Ascending, Descending};
use super::{Calendar, Class, Cue, Rank, Relation, Role, TableWords};

pub const TABLES: TableWords = TableWords {
    cues: CUES,
    classes: CLASSES,
    roles: ROLES,
    thesaurus: include_str!("english.txt"),
    units: &[
        &["mg milligram", "g gram", "kg kilo kilogram", "lb lbs pound", "oz ounce", "ton tonne"],
        &[
            "mm millimetre millimeter",
            "cm centimetre centimeter",
            "m metre meter",
            "km kilometre kilometer",
            "inch",
            "ft foot feet",
            "mi mile",
        ],
        &["ms millisecond", "sec second", "min mins minute", "h hr hrs hour", "day", "week", "month", "yr year"],
        &["$ usd dollar buck", "€ eur euro", "£ gbp pound quid", "¥ cny rmb yuan jpy yen", "₹ inr rupee"],
        &["c celsius centigrade", "f fahrenheit"],
        &["ml millilitre milliliter", "l litre liter", "gal gallon"],
        &["kb", "mb megabyte", "gb gigabyte", "tb terabyte"],
    ],
    endings: "y gy ny dy n an ian ese ish er or r ly",
    agent_endings: "ant ist ian ee er or man",
    subjects: "i we they he she",
    auxiliaries: "do does did has have",
    before_nouns: "for on of in the a many much total average our all",
    totals: "total totals subtotal sub-total grand_total sum overall average",
    yes: "yes y true t 1 x ✓ ✔ ✅",
    no: "no n false f 0 ✗ ❌",
    blanks: "- -- – — ? . n/a #n/a na nan null",
    currencies: "$ € £ ¥ ₹ ₩ ₽ us$ a$ c$ hk$ nz$ s$ r$ nt$ usd eur gbp cny rmb jpy inr chf cad aud hkd sek nok dkk kr zł",
    scales: &[("k", 3), ("thousand", 3), ("mn", 6), ("million", 6), ("bn", 9), ("billion", 9)],
};

const CUES: &[(Cue, &str)] = &[
    (Cue::HowMany, "how_many number_of count count_of counts how_often headcount head_count tally no_of"),
    (Cue::HowMuch, "how_much"),
    (
        Cue::Sum,
        "total totals totalled totaled sum summed altogether all_together combined together in_all add_up adds_up \
         added_up come_to comes_to came_to overall cumulative all_told aggregate",
    ),
    (Cue::Average, "average averages averaged avg mean typical typically"),
    (Cue::Rank(Rank::Level, Descending), "highest greatest top max maximum peak best leading leads richest wealthiest"),
    (Cue::Rank(Rank::Level, Ascending), "lowest bottom min minimum worst poorest"),
    (
        Cue::Rank(Rank::Size, Descending),
        "largest biggest longest heaviest tallest widest deepest hottest warmest wettest rainiest windiest strongest \
         fastest priciest dearest costliest farthest furthest healthiest thickest most_expensive most_costly \
         most_valuable most_powerful most_populous most_populated most_efficient most_fuel_efficient",
    ),
    (
        Cue::Rank(Rank::Size, Ascending),
        "smallest shortest lightest narrowest shallowest coldest coolest driest calmest weakest slowest quickest \
         cheapest nearest closest thinnest tiniest least_expensive least_costly least_valuable least_powerful \
         least_populous least_populated least_efficient least_fuel_efficient",
    ),
    (Cue::Rank(Rank::Amount, Descending), "most"),
    (Cue::Rank(Rank::Amount, Ascending), "least fewest"),
    (
        Cue::Rank(Rank::Frequency, Descending),
        "commonest busiest most_common most_commonly most_frequent most_frequently most_often most_popular most_used",
    ),
    (
        Cue::Rank(Rank::Frequency, Ascending),
        "rarest quietest least_common least_frequent least_often least_popular least_used",
    ),
    (Cue::Rank(Rank::Time, Descending), "latest last newest youngest most_recent most_recently"),
    (Cue::Rank(Rank::Time, Ascending), "earliest first oldest eldest soonest longest_serving"),
    (Cue::Each, "per each by every break_down breakdown broken_down split grouped"),
    (Cue::Which, "which what whats what_kind what_kinds what_type what_types what_sort what_sorts"),
    (Cue::Who, "who whom whose whos where when"),
    (Cue::How, "how"),
    (Cue::List, "list show give tell_me name_the name_all find display enumerate"),
    (Cue::Single, "single individual one_off in_one_go"),
    (Cue::Has, "has have had with having"),
    (
        Cue::Compare(Relation::GreaterThan),
        "> over above beyond exceed exceeds exceeded exceeding topped in_excess_of upwards_of more_than greater_than \
         higher_than larger_than bigger_than longer_than heavier_than taller_than older_than hotter_than warmer_than \
         faster_than wider_than deeper_than better_than stronger_than",
    ),
    (Cue::Compare(Relation::AtLeast), ">= ≥ at_least at_or_above"),
    (
        Cue::Compare(Relation::LessThan),
        "< under below beneath less_than fewer_than lower_than smaller_than shorter_than lighter_than younger_than \
         colder_than cheaper_than slower_than worse_than",
    ),
    (Cue::Compare(Relation::AtMost), "<= ≤ at_most up_to at_or_below within"),
    (Cue::Compare(Relation::Equals), "= exactly equals equal_to"),
    (
        Cue::Trailing(Relation::AtLeast),
        "+ or_more or_above or_over or_higher or_greater or_better or_longer or_older or_later or_after and_above \
         and_over and_up and_older onwards onward",
    ),
    (
        Cue::Trailing(Relation::AtMost),
        "or_less or_fewer or_below or_under or_lower or_worse or_younger or_shorter or_earlier or_before and_below \
         and_under",
    ),
    (Cue::During(Relation::GreaterThan), "after later_than"),
    (Cue::During(Relation::AtLeast), "since on_or_after in_or_after"),
    (Cue::During(Relation::LessThan), "before prior_to earlier_than"),
    (Cue::During(Relation::AtMost), "on_or_before in_or_before by_the_end_of"),
    (Cue::Between, "between"),
    (Cue::To, "to until till through thru ~"),
    (Cue::Or, "or vs versus"),
    (
        Cue::Not,
        "not no non never without except excluding apart_from other_than besides outside nobody no_one zero \
         didn't don't doesn't isn't aren't wasn't weren't hasn't haven't hadn't didnt dont doesnt isnt arent havent",
    ),
    (Cue::Blank, "blank empty missing lack lacks lacking unknown unassigned unrated unrecorded unspecified"),
    (Cue::Calendar(Calendar::Year), "year years"),
    (Cue::Calendar(Calendar::Quarter), "quarter quarters"),
    (Cue::Calendar(Calendar::Month), "month months"),
    (Cue::Calendar(Calendar::Day), "day days date dates"),
    (Cue::DayFirst(true), "day_first"),
    (Cue::DayFirst(false), "month_first"),
];

const CLASSES: &[(Class, &str)] = &[
    (
        Class::Grammar,
        "a an the of in on at for from to into onto as is are was were be been being am do does did doing has have had \
         having i me my we us our it its they them their theirs he she his her him this that these those there here \
         s re ve ll d with about across among amongst during throughout over out up down off all any both also just \
         only still so so_far ever yet please kindly currently now right then than by per each every whole entire \
         can_you could_you would_you will_you do_you_know let_me_know i_want i_need i'd_like to_date at_the_moment \
         can could would will what which who whom whose where when how along well regardless inclusive one ones",
    ),
    (
        Class::Verb,
        "get got gotten getting go goes went gone going come came coming put make made take took taken give gave given \
         see saw seen say said tell know find found show shown list hold held keep kept run ran bring brought \
         record log enter register file submit raise report note measure observe sample count track capture cover \
         include contain appear exist occur happen fall fell fallen reach hit stand stood sit sat stay remain left \
         live work base locate situate belong handle deal manage look lead led own assign mark label classify class \
         categorise categorize tag flag place book use carry carried travel fly flew flown drive drove driven \
         receive send sent ship deliver supply provide issue create add set bought buy sold sell order purchase \
         do done build built produce release publish write wrote written host organise organize teach taught attend \
         employ hire join start begin began begun rack_up clock_up end_up incur generate process serve offer involve board call \
         grow grew grown plant visit study play perform conduct operate feature request ask pick collect obtain \
         acquire achieve attain manage_to contribute represent account_for make_up consist comprise list_as enrol \
         stock store house station post print score finish_up turn_out fetch yield pull_in deal_with dealt_with \
         dealt cater rent lease borrow lend lent spot catch caught survey test weigh_in experience suffer face meet met",
    ),
    (
        Class::Neutral,
        "aboard onboard on_board name near on_record on_file \
         table sheet spreadsheet data dataset data_set document doc csv excel xlsx workbook tab register according \
         plain simple daily current actual exact roughly approximately different distinct unique various separate \
         world worldwide globally nationwide annual yearly monthly weekly hourly usual usually normally generally \
         regular given particular specific respective entire whole company work business firm organisation organization everywhere everything everyone everybody \
         anyone anything kind type sort detail info information figure combined overall available like full period \
         much many too very really worth terms basis",
    ),
    (
        Class::RowNoun,
        "row record entry entries line item thing time instance case occasion transaction observation result sample measurement \
         people person individual staff employee worker member passenger student patient respondent participant \
         car vehicle model animal bird specimen flower creature product place location",
    ),
    (Class::Soft, "score rate level value amount number size index figure reading count rating share total speed id"),
];

const ROLES: &[(Role, &str)] = &[
    (
        Role::Amount,
        "total amount revenue sales value cost spend spent expense paid payment billed charge fee salary pay price \
         fare budget balance $ € £ ¥",
    ),
    (
        Role::Rate,
        "rate ratio percent percentage pct % share rating score grade stars average avg mean median per rank index \
         age temp temperature length width height depth mass weight speed wind mpg horsepower salary income health \
         expectancy premium latitude longitude density satisfaction gpa",
    ),
    (Role::Price, "price"),
    (Role::Quantity, "quantity qty units stock"),
    (Role::Currency, "currency ccy"),
    (Role::Identifier, "id no # code ref reference sku zip postcode phone"),
    (Role::Year, "year yr season"),
    (Role::Month, "month"),
    (Role::Date, "order transaction invoice created opened issued submitted booked posted start hire joined date"),
    (Role::High, "max maximum high"),
    (Role::Low, "min minimum low"),
];
