//! The waypoint graph, route searches and the queue of requests for them.
