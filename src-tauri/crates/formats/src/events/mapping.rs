//! What each column of a table, or each key of a JSON object, means.

use einmal_billing::Text;

use super::names::{DAY, TIME_OF_DAY, ZONE};
use super::{Field, Options, ReadError, Shape};
use crate::input::excerpt;
use crate::table::{Fit, plain_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Field(Field),
    /// Orb's own id of the customer, which counts where ours is empty.
    SpareAccount,
    /// Completes a day that stands in another column.
    TimeOfDay,
    Zone,
    Property(Text),
    /// A JSON object of properties.
    Properties,
    Ignored,
}

pub(super) struct Mapping {
    pub shape: Shape,
    pub names: Vec<String>,
    pub roles: Vec<Role>,
    /// Times without a zone are in UTC, because the header or the shape says so.
    pub in_utc: bool,
    /// The properties that are fields.
    lifted: Vec<(Field, String)>,
    /// Fields that have several columns, or none beside one that might be meant.
    pub doubts: Vec<Doubt>,
}

pub(super) struct Doubt {
    pub field: Option<Field>,
    pub candidates: Vec<String>,
}

impl Mapping {
    pub fn new(names: &[String], options: &Options) -> Self {
        let plain: Vec<_> = names.iter().map(|name| plain_name(name)).collect();
        let has_payload = names.iter().any(|name| inside("payload", name).is_some());
        let has = |name: &str| plain.iter().any(|plain| plain == name);
        let shape = Shape::of(has, has_payload || has("payload"));
        let mut mapping = Self {
            shape,
            names: names.to_vec(),
            roles: vec![Role::Ignored; names.len()],
            in_utc: shape == Shape::Orb,
            lifted: Vec::new(),
            doubts: Vec::new(),
        };
        mapping.find_properties(&plain);
        for (&field, name) in options.columns.iter().filter(|(_, name)| !name.is_empty()) {
            mapping.follow_user(field, name, &plain);
        }
        let open = || Field::ALL.into_iter().filter(|field| !options.columns.contains_key(field));
        open().for_each(|field| mapping.recognise(field, &plain));
        mapping.complete_time(&plain);
        open().for_each(|field| mapping.suspect(field, &plain));
        mapping
    }

    fn find_properties(&mut self, plain: &[String]) {
        let container = self.shape.container();
        for (at, name) in self.names.iter().enumerate() {
            if let Some(property) = inside(container, name) {
                self.roles[at] = Role::Property(property.into());
            } else if plain[at] == container {
                self.roles[at] = Role::Properties;
            }
        }
        let containers = self.names_of(|_, role| *role == Role::Properties);
        if containers.len() > 1 {
            self.doubts.push(Doubt { field: None, candidates: containers });
        }
    }

    fn follow_user(&mut self, field: Field, name: &str, plain: &[String]) {
        let wanted = plain_name(name);
        let is_free = |at: &usize| !matches!(self.roles[*at], Role::Field(_));
        let free = || (0..plain.len()).filter(is_free);
        let exact = free().find(|&at| self.names[at] == name);
        match (
            exact.or_else(|| free().find(|&at| plain[at] == wanted)),
            inside(self.shape.container(), name),
        ) {
            (Some(at), _) => self.roles[at] = Role::Field(field),
            (None, Some(property)) if self.roles.contains(&Role::Properties) => {
                self.lift(field, property)
            }
            (None, _) => self.doubts.push(Doubt { field: Some(field), candidates: Vec::new() }),
        }
    }

    fn recognise(&mut self, field: Field, plain: &[String]) {
        let mut groups = self.shape.names(field).iter().map(|group| self.unused(plain, group));
        match groups.find(|columns| !columns.is_empty()).as_deref() {
            Some(&[column]) => self.roles[column] = Role::Field(field),
            Some(several) => {
                let candidates = self.names_of(|at, _| several.contains(&at));
                self.doubts.push(Doubt { field: Some(field), candidates });
            }
            None => {
                let lifted = self.shape.lifted().iter().filter(|(lifted, _)| *lifted == field);
                lifted.for_each(|(_, property)| self.lift(field, property));
            }
        }
        if (self.shape, field) == (Shape::Orb, Field::AccountId) {
            self.assign(plain, &["customerid"], Role::SpareAccount);
        }
    }

    fn lift(&mut self, field: Field, property: &str) {
        let role = Role::Property(property.into());
        let candidates = self.names_of(|_, own| *own == role);
        match self.column(&role) {
            Some(_) if candidates.len() > 1 => {
                self.doubts.push(Doubt { field: Some(field), candidates })
            }
            Some(column) => self.roles[column] = Role::Field(field),
            None if self.roles.contains(&Role::Properties) => {
                self.lifted.push((field, property.into()))
            }
            None => {}
        }
    }

    fn complete_time(&mut self, plain: &[String]) {
        let Some(column) = self.column(&Role::Field(Field::OccurredAt)) else { return };
        if DAY.contains(&without_utc(&plain[column])) {
            self.assign(plain, TIME_OF_DAY, Role::TimeOfDay);
        }
        self.assign(plain, ZONE, Role::Zone);
        let mut columns = [column].into_iter().chain(self.column(&Role::TimeOfDay));
        self.in_utc |= columns.any(|at| plain[at].ends_with("utc"));
    }

    /// An id or a quantity that is overlooked gives events that look right and bill wrong.
    fn suspect(&mut self, field: Field, plain: &[String]) {
        if self.has(field) || self.doubts.iter().any(|doubt| doubt.field == Some(field)) {
            return;
        }
        // Other systems have fixed names, and keys of their own beside them.
        let is_loose =
            self.shape == Shape::Einmal || (field == Field::Quantity && !self.has_properties());
        let candidates =
            self.names_of(|at, role| *role == Role::Ignored && field.might_be(&plain[at]));
        if is_loose && !candidates.is_empty() {
            self.doubts.push(Doubt { field: Some(field), candidates });
        }
    }

    fn assign(&mut self, plain: &[String], names: &[&str], role: Role) {
        if let Some(&column) = self.unused(plain, names).first() {
            self.roles[column] = role;
        }
    }

    fn unused(&self, plain: &[String], names: &[&str]) -> Vec<usize> {
        let fits = |at: &usize| {
            self.roles[*at] == Role::Ignored && names.contains(&without_utc(&plain[*at]))
        };
        (0..plain.len()).filter(fits).collect()
    }

    pub fn names_of(&self, keep: impl Fn(usize, &Role) -> bool) -> Vec<String> {
        let kept = self.roles.iter().enumerate().filter(|(at, role)| keep(*at, role));
        kept.map(|(at, _)| self.names[at].clone()).collect()
    }

    pub fn column(&self, role: &Role) -> Option<usize> {
        self.roles.iter().position(|own| own == role)
    }

    /// Where the field is read from, as the user would name it.
    pub fn name_of(&self, field: Field) -> Option<String> {
        let column = self.column(&Role::Field(field)).map(|at| self.names[at].clone());
        let lifted = self.lifted.iter().find(|(lifted, _)| *lifted == field);
        column.or(lifted.map(|(_, name)| format!("{}.{name}", self.shape.container())))
    }

    pub fn has(&self, field: Field) -> bool {
        self.name_of(field).is_some()
    }

    pub fn has_properties(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Property(_) | Role::Properties))
    }

    #[inline]
    pub fn lifted(&self, property: &str) -> Option<Field> {
        self.lifted.iter().find_map(|(field, name)| (name == property).then_some(*field))
    }

    pub fn fit(&self) -> Fit {
        match Field::REQUIRED.into_iter().all(|field| self.has(field)) {
            true => Fit::Fully,
            false => Fit::Partly(Field::ALL.into_iter().filter(|field| self.has(*field)).count()),
        }
    }

    /// The question that must be answered before a whole file can be read this way.
    pub fn question(&self) -> Option<ReadError> {
        let is_doubted = |field| self.doubts.iter().any(|doubt| doubt.field == Some(field));
        let absent =
            Field::REQUIRED.into_iter().filter(|&field| !self.has(field) && !is_doubted(field));
        let missing = absent.map(Field::name).chain(self.doubts.iter().map(Doubt::field_name));
        let missing: Vec<_> = missing.map(str::to_owned).collect();
        let candidates = self.doubts.iter().flat_map(|doubt| doubt.candidates.clone()).collect();
        let headers = self.names.clone();
        (!missing.is_empty()).then_some(ReadError::MissingColumns { missing, headers, candidates })
    }
}

impl Doubt {
    pub fn field_name(&self) -> &'static str {
        self.field.map_or("properties", Field::name)
    }

    pub fn reason(&self) -> String {
        let field = self.field_name();
        match &self.candidates[..] {
            [] => format!("the key that was named for {field} is missing"),
            [first, second, ..] if first == second => format!("{} is given twice", excerpt(first)),
            candidates => {
                let names: Vec<_> = candidates.iter().map(|name| excerpt(name)).collect();
                format!(
                    "it is unclear whether {} is the {field}; call it {field}",
                    names.join(" or ")
                )
            }
        }
    }
}

/// The `region` of `properties.region` or `payload_region`.
fn inside<'a>(container: &str, name: &'a str) -> Option<&'a str> {
    let (start, rest) = name.split_at_checked(container.len())?;
    let property = rest.strip_prefix(['.', '_', ' ', ':'])?.trim_start_matches(['.', ' ']);
    (start.eq_ignore_ascii_case(container) && !property.is_empty()).then_some(property)
}

fn without_utc(name: &str) -> &str {
    name.strip_suffix("utc").unwrap_or(name)
}
