//! The elements of HTML and SVG, which no component can be called.

use sextant_resolve::language::Words;

pub(super) static VOID: Words =
    Words::new("area base br col embed hr img input link meta param source track wbr");

pub(super) static NATIVE: Words = Words::new(
    "a abbr address area article aside audio b base bdi bdo blockquote body br button canvas \
     caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed \
     fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe \
     img input ins kbd label legend li link main map mark menu meta meter nav noscript object ol \
     optgroup option output p param picture pre progress q rp rt ruby s samp script section \
     select slot small source span strong style sub summary sup table tbody td template textarea \
     tfoot th thead time title tr track u ul var video wbr \
     svg animate circle clipPath defs desc ellipse filter foreignObject g image line \
     linearGradient marker mask path pattern polygon polyline radialGradient rect set stop switch \
     symbol text textPath tspan use view",
);
