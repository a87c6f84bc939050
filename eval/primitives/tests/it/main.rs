//! Laws that hold between the routes to one result.

mod routes;
