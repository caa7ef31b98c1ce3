//! Reading a type and its attributes, and refusing the mistakes that show in its text.

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprRange, Fields, GenericArgument, Generics, Ident, Member,
    PathArguments, Result, Token, Type,
};

pub(crate) struct Input<'i> {
    pub(crate) name: &'i Ident,
    pub(crate) generics: &'i Generics,
    pub(crate) key: Option<Type>,
    /// A struct has one.
    pub(crate) variants: Vec<Variant<'i>>,
}

pub(crate) struct Variant<'i> {
    /// `None` in a struct.
    pub(crate) name: Option<&'i Ident>,
    pub(crate) fields: Vec<Field<'i>>,
}

pub(crate) struct Field<'i> {
    /// Its place among the fields of all variants.
    pub(crate) number: usize,
    pub(crate) member: Member,
    /// What it adds to the path in an error: `.x`, or `::Carrying.0`.
    pub(crate) step: String,
    pub(crate) kind: &'i Type,
    pub(crate) range: Option<ExprRange>,
}

impl<'i> Input<'i> {
    pub(crate) fn read(item: &'i DeriveInput) -> Result<Self> {
        let listed: Vec<(Option<&Ident>, &Fields)> = match &item.data {
            Data::Struct(data) => vec![(None, &data.fields)],
            Data::Enum(data) if data.variants.is_empty() => {
                return Err(Error::new_spanned(&item.ident, "an enum with no variant has no value to pack"));
            }
            Data::Enum(data) => {
                if let Some(attribute) = data.variants.iter().flat_map(|v| &v.attrs).find(is_ours) {
                    let message =
                        "a range goes on a field of the variant, as in `Carrying(#[pack(0..10)] u8)`";
                    return Err(Error::new_spanned(attribute, message));
                }
                data.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields)).collect()
            }
            Data::Union(data) => {
                let message =
                    "a union does not say which field it holds, so it cannot be packed; use an enum";
                return Err(Error::new_spanned(data.union_token, message));
            }
        };
        let (mut variants, mut errors, mut number) = (Vec::new(), Vec::new(), 0);
        for (name, declared) in listed {
            let mut fields = Vec::new();
            for (member, field) in declared.members().zip(declared) {
                match Field::read(name, number, member, field) {
                    Ok(field) => fields.push(field),
                    Err(error) => errors.push(error),
                }
                number += 1;
            }
            variants.push(Variant { name, fields });
        }
        let all = errors.into_iter().reduce(|mut all, error| {
            all.combine(error);
            all
        });
        all.map_or(Ok(()), Err)?;
        let key = only_attribute(&item.attrs)?.map(read_key).transpose()?;
        Ok(Self { name: &item.ident, generics: &item.generics, key, variants })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field<'i>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

impl<'i> Field<'i> {
    fn read(variant: Option<&Ident>, number: usize, member: Member, field: &'i syn::Field) -> Result<Self> {
        refuse_unpackable(&field.ty)?;
        let variant = variant.map(|name| format!("::{}", name.unraw())).unwrap_or_default();
        let step = match &member {
            Member::Named(name) => format!("{variant}.{}", name.unraw()),
            Member::Unnamed(place) => format!("{variant}.{}", place.index),
        };
        let range = only_attribute(&field.attrs)?.map(read_range).transpose()?;
        Ok(Self { number, member, step, kind: &field.ty, range })
    }
}

fn is_ours(attribute: &&Attribute) -> bool {
    attribute.path().is_ident("pack")
}

fn only_attribute(attributes: &[Attribute]) -> Result<Option<&Attribute>> {
    let mut ours = attributes.iter().filter(is_ours);
    let first = ours.next();
    ours.next()
        .map_or(Ok(first), |second| Err(Error::new_spanned(second, "only one `#[pack]` can apply here")))
}

fn read_key(attribute: &Attribute) -> Result<Type> {
    let key = attribute.parse_args_with(|input: ParseStream<'_>| {
        if input.parse::<Ident>()? != "key" {
            return Err(input.error("expected `key`"));
        }
        input.parse::<Token![=]>()?;
        input.parse()
    });
    let message = "a type can name its key, as in `#[pack(key = u128)]`; a range goes on a field";
    key.map_err(|_| Error::new_spanned(attribute, message))
}

fn read_range(attribute: &Attribute) -> Result<ExprRange> {
    let mut range = attribute.parse_args();
    // A range that came through a declarative macro is in invisible brackets.
    while let Ok(Expr::Group(group)) = range {
        range = Ok(*group.expr);
    }
    match range {
        Ok(Expr::Range(range)) => Ok(range),
        _ => Err(Error::new_spanned(
            attribute,
            "expected a range, as in `#[pack(0..10)]` or `#[pack(-3..=3)]`; for several ranges nest a struct, and to leave a field out use `with_key`",
        )),
    }
}

/// Names the cure for the types that people try. Any other, and these under an alias, fail a trait bound.
fn refuse_unpackable(kind: &Type) -> Result<()> {
    let last = match kind {
        Type::Array(array) => return refuse_unpackable(&array.elem),
        Type::Group(group) => return refuse_unpackable(&group.elem),
        Type::Paren(paren) => return refuse_unpackable(&paren.elem),
        Type::Tuple(tuple) => return tuple.elems.iter().try_for_each(refuse_unpackable),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let Some(last) = last else { return Ok(()) };
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    };
    let name = last.ident.to_string();
    let cure = match (name.as_str(), argument) {
        ("Option", Some(GenericArgument::Type(inner))) => return refuse_unpackable(inner),
        ("Vec" | "VecDeque", Some(_)) => {
            "it has no fixed length; use an array, such as `[Option<T>; 8]` for up to 8 items"
        }
        ("HashSet" | "BTreeSet", Some(_)) => {
            "it has no fixed size; use an array of `bool`, one for each item"
        }
        ("String", None) => "it has no fixed length; use an enum, an array of bytes, or an index into a list",
        ("f32" | "f64", None) => "a float is not exact; count whole units in an integer with a range",
        _ => return Ok(()),
    };
    Err(Error::new_spanned(kind, format!("`{name}` cannot be packed: {cure}")))
}
