//! The code that a derive stands for.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Generics, RangeLimits, parse_quote};

use crate::input::{Field, Input, Variant};

pub(crate) fn expand(input: &Input<'_>) -> TokenStream {
    let (ranges, part, pack) = (ranges(input), part(input), pack(input));
    quote! {
        const _: () = {
            use ::statewalk::__derive as __statewalk;
            #ranges
            #part
            #pack
        };
    }
}

fn ranges(input: &Input<'_>) -> TokenStream {
    let name = input.name;
    let (parameters, arguments, conditions) = input.generics.split_for_impl();
    let ranges = input.fields().filter_map(|field| {
        let (range, number) = (field.range.as_ref()?, field.number);
        let start = bound(range.start.as_deref(), true);
        let end = bound(range.end.as_deref(), matches!(range.limits, RangeLimits::Closed(_)));
        Some(quote! {
            #[automatically_derived]
            impl #parameters __statewalk::FieldRange<#number> for #name #arguments #conditions {
                const RANGE: __statewalk::Range = (#start, #end);
            }
        })
    });
    ranges.collect()
}

fn bound(value: Option<&Expr>, is_included: bool) -> TokenStream {
    let Some(value) = value else { return quote!(::core::ops::Bound::Unbounded) };
    let value = with_visible_groups(value.to_token_stream());
    // The cast lets a constant have any integer type, but would make `1 << 40` an `i32` and accept `0.5`.
    let value = if is_bare_arithmetic(value.clone()) { quote!(#value) } else { quote!((#value) as i128) };
    if is_included {
        quote!(::core::ops::Bound::Included(#value))
    } else {
        quote!(::core::ops::Bound::Excluded(#value))
    }
}

/// The compiler ignores invisible groups in a derive's output, so `2 * $sum` needs real parentheses.
fn with_visible_groups(tokens: TokenStream) -> TokenStream {
    let visible = |token| match token {
        TokenTree::Group(group) => {
            let is_operation = matches!(syn::parse2(group.stream()), Ok(Expr::Binary(_) | Expr::Unary(_)));
            let delimiter = match group.delimiter() {
                Delimiter::None if is_operation => Delimiter::Parenthesis,
                other => other,
            };
            Group::new(delimiter, with_visible_groups(group.stream())).into()
        }
        other => other,
    };
    tokens.into_iter().map(visible).collect()
}

/// Whether nothing in an expression gives it a type: no name, no character and no suffix.
fn is_bare_arithmetic(tokens: TokenStream) -> bool {
    tokens.into_iter().all(|token| match token {
        TokenTree::Group(group) => is_bare_arithmetic(group.stream()),
        TokenTree::Punct(_) => true,
        TokenTree::Ident(_) => false,
        TokenTree::Literal(literal) => !literal.to_string().contains(['\'', 'i', 'u']),
    })
}

fn ranging(field: &Field<'_>) -> TokenStream {
    let (number, span) = (field.number, field.kind.span());
    match field.range {
        Some(_) => quote_spanned!(span=> __statewalk::Within<Self, #number>),
        None => quote_spanned!(span=> __statewalk::Whole),
    }
}

/// The type's generics, with the condition that its fields can be packed wherever that is open.
fn bounded_generics(input: &Input<'_>) -> Generics {
    let mut generics = input.generics.clone();
    if generics.type_params().next().is_some() {
        generics.make_where_clause().predicates.extend(input.fields().map(|field| -> syn::WherePredicate {
            let (kind, ranging) = (field.kind, ranging(field));
            parse_quote!(#kind: __statewalk::Part<#ranging>)
        }));
    }
    generics
}

fn part(input: &Input<'_>) -> TokenStream {
    let (name, text) = (input.name, input.name.unraw().to_string());
    let mut generics = bounded_generics(input);
    generics.params.push(parse_quote!(__Ranging: __statewalk::Ranging));
    let (parameters, _, conditions) = generics.split_for_impl();
    let (_, arguments, _) = input.generics.split_for_impl();

    let shapes = input.variants.iter().map(|variant| {
        let fields = variant.fields.iter().map(shape);
        quote!(&[#(#fields),*])
    });
    let place = |index: usize| quote!(const { <Self as __statewalk::Part>::SHAPE.variant(#index) });
    let parts = input.fields().count();
    let writes =
        input.variants.iter().enumerate().map(|(index, variant)| write(variant, &place(index), parts));
    // With the last variant as the default, a plain enum is read with no branch.
    let last = input.variants.len() - 1;
    let (reads, places) = (input.variants[..last].iter().map(read), (0..last).map(place));
    let (last_place, read_last) = (place(last), read(&input.variants[last]));
    let enter_last = (last > 0).then(|| quote!(__reader.enter(#last_place);));
    quote! {
        #[automatically_derived]
        impl #parameters __statewalk::Part<__Ranging> for #name #arguments #conditions {
            const SHAPE: __statewalk::Shape =
                __statewalk::Shape::variants(#text, const { &[#(#shapes),*] }).unranged::<__Ranging>();

            #[inline(always)]
            fn write_parts(
                &self,
                __writer: &mut impl __statewalk::Writer,
            ) -> ::core::result::Result<(), __statewalk::Stray> {
                match self { #(#writes)* }
                ::core::result::Result::Ok(())
            }
            #[inline(always)]
            fn read_parts(__reader: &mut impl __statewalk::Reader) -> Self {
                #(if __reader.enter(#places) { return #reads; })*
                #enter_last
                #read_last
            }
        }
    }
}

/// A panic in a constant is a compile error. Here it has the place of the range.
fn shape(field: &Field<'_>) -> TokenStream {
    let (step, kind, ranging) = (&field.step, field.kind, ranging(field));
    let shape = quote!(<#kind as __statewalk::Part<#ranging>>::SHAPE);
    let Some(range) = &field.range else { return quote!((#step, #shape)) };
    let refuse = quote_spanned!(range.span()=> ::core::panic!("{}", __flaw));
    let flaw = quote_spanned!(range.span()=> __flaw);
    quote! {
        (#step, match #shape.flaw {
            ::core::option::Option::Some(#flaw) => #refuse,
            ::core::option::Option::None => #shape,
        })
    }
}

fn path(variant: &Variant<'_>) -> TokenStream {
    variant.name.map_or_else(|| quote!(Self), |name| quote!(Self::#name))
}

fn write(variant: &Variant<'_>, place: &TokenStream, parts: usize) -> TokenStream {
    let binding = |field: &Field<'_>| format_ident!("__field{}", field.number);
    let (path, bindings) = (path(variant), variant.fields.iter().map(binding));
    let members = variant.fields.iter().map(|field| &field.member);
    let writes = variant.fields.iter().map(|field| {
        let (kind, ranging, binding, number) = (field.kind, ranging(field), binding(field), field.number);
        quote!(__writer.field::<#kind, #ranging>(#binding).map_err(|__stray| __stray.inside(#number, #parts))?;)
    });
    quote! {
        #path { #(#members: #bindings),* } => {
            __writer.variant(#place);
            #(#writes)*
        }
    }
}

/// A struct expression evaluates its fields as they are written, and the reader gives the last one first.
fn read(variant: &Variant<'_>) -> TokenStream {
    let fields = variant.fields.iter().rev().map(|field| {
        let (member, kind, ranging) = (&field.member, field.kind, ranging(field));
        quote!(#member: __reader.field::<#kind, #ranging>())
    });
    let path = path(variant);
    quote!(#path { #(#fields),* })
}

fn pack(input: &Input<'_>) -> TokenStream {
    let (name, generics) = (input.name, bounded_generics(input));
    let (parameters, arguments, conditions) = generics.split_for_impl();
    let is_generic = !generics.params.is_empty();
    let key = match &input.key {
        Some(key) => key.to_token_stream(),
        // No type can depend on a constant that depends on a parameter.
        None if is_generic => quote!(u64),
        None => {
            let words = quote!(<#name as __statewalk::Part>::SHAPE.words());
            quote!(<__statewalk::Width<{ #words }, { #words > 2 }> as __statewalk::Narrowest>::Key)
        }
    };
    let span: Span = input.key.as_ref().map_or_else(|| name.span(), Spanned::span);
    let (message, refuse) =
        (quote_spanned!(span=> __message), quote_spanned!(span=> ::core::panic!("{}", __message.as_str())));
    // A generic type is tested where it is packed. Any other is tested even if it never is, and by `cargo check`.
    let test = (!is_generic).then(|| quote!(const _: () = <#name as ::statewalk::Pack>::FITS;));
    quote! {
        #[automatically_derived]
        impl #parameters ::statewalk::Pack for #name #arguments #conditions {
            type Key = #key;

            const FITS: () = if let ::core::option::Option::Some(#message) =
                __statewalk::too_small::<#key>(&<Self as __statewalk::Part>::SHAPE)
            {
                #refuse
            };
        }
        #test
    }
}
