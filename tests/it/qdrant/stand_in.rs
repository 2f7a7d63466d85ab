//! A loopback stand-in for Qdrant's gRPC service. It is not Qdrant: it has only the calls that
//! kb makes, compares with every point, and keeps everything in memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ::qdrant_client::qdrant::*;
use axum::extract::Request;
use axum::response::Response;
use parking_lot::{Mutex, MutexGuard};
use tokio::runtime::Runtime;
use tonic::Status;
use tonic::transport::server::TcpIncoming;

use super::matching::{is_match, number, score};

pub const KEY: &str = "stand-in-key";

pub struct StandIn {
    pub url: String,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

#[derive(Default)]
pub struct State {
    pub collections: BTreeMap<String, Collection>,
    pub aliases: BTreeMap<String, String>,
    pub version: &'static str,
    /// After this many more calls, every one fails.
    pub calls_until_outage: Option<usize>,
    /// Every call whose number is a multiple of this fails.
    pub fails_every: Option<usize>,
    pub hangs: bool,
    /// The call of this number waits until that changes.
    pub holds_call: Option<usize>,
    /// Records of this revision and later are not found, as on a replica that lags.
    pub lacks_from: Option<i64>,
    pub calls: usize,
}

#[derive(Default, Clone, PartialEq)]
pub struct Collection {
    pub created: CreateCollection,
    pub points: BTreeMap<u64, PointStruct>,
}

impl StandIn {
    pub fn new() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { version: "1.18.3", ..State::default() }));
        let shared = state.clone();
        let router = axum::Router::new().fallback(move |request| route(shared.clone(), request));
        let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
        runtime.spawn(tonic::transport::Server::builder().serve_with_incoming(router, incoming));
        Self { url, state, _runtime: runtime }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

async fn route(state: Arc<Mutex<State>>, request: Request) -> Response {
    if state.lock().hangs {
        return std::future::pending().await;
    }
    let number = match state.lock().admit(&request) {
        Ok(number) => number,
        Err(status) => return status.into_http(),
    };
    while state.lock().holds_call == Some(number) {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    macro_rules! serve {
        ($($path:literal => $method:ident,)*) => {
            match request.uri().path().trim_start_matches("/qdrant.") {
                $($path => unary(state, request, State::$method).await,)*
                other => Status::unimplemented(other).into_http(),
            }
        };
    }
    serve! {
        "Qdrant/HealthCheck" => health,
        "Collections/List" => list,
        "Collections/Get" => info,
        "Collections/Create" => create,
        "Collections/Update" => update,
        "Collections/Delete" => drop_collection,
        "Collections/ListAliases" => list_aliases,
        "Collections/UpdateAliases" => set_alias,
        "Points/CreateFieldIndex" => index_field,
        "Points/Upsert" => upsert,
        "Points/Delete" => delete,
        "Points/Get" => get,
        "Points/Scroll" => scroll,
        "Points/Count" => count,
        "Points/Query" => query,
    }
}

type Reply<T> = Result<T, Status>;

async fn unary<In, Out>(
    state: Arc<Mutex<State>>,
    request: Request,
    method: fn(&mut State, In) -> Reply<Out>,
) -> Response
where
    In: prost::Message + Default + 'static,
    Out: prost::Message + 'static,
{
    struct Method<In, Out>(Arc<Mutex<State>>, fn(&mut State, In) -> Reply<Out>);
    impl<In, Out> tonic::server::UnaryService<In> for Method<In, Out> {
        type Response = Out;
        type Future = std::future::Ready<Reply<tonic::Response<Out>>>;

        fn call(&mut self, request: tonic::Request<In>) -> Self::Future {
            std::future::ready(self.1(&mut self.0.lock(), request.into_inner()).map(tonic::Response::new))
        }
    }
    let mut grpc = tonic::server::Grpc::new(tonic_prost::ProstCodec::default()).max_decoding_message_size(usize::MAX);
    grpc.unary(Method(state, method), request).await.map(axum::body::Body::new)
}

fn done() -> Reply<CollectionOperationResponse> {
    Ok(CollectionOperationResponse { result: true, ..Default::default() })
}

fn written(wait: Option<bool>) -> Reply<PointsOperationResponse> {
    let status = if wait == Some(true) { UpdateStatus::Completed } else { UpdateStatus::Acknowledged };
    let result = Some(UpdateResult { operation_id: None, status: status.into() });
    Ok(PointsOperationResponse { result, ..Default::default() })
}

fn retrieved(point: &PointStruct) -> RetrievedPoint {
    let dense = |(name, vector): (&String, &Vector)| match vector.vector.clone()? {
        vector::Vector::Dense(dense) => Some((
            name.clone(),
            VectorOutput { vector: Some(vector_output::Vector::Dense(dense)), ..Default::default() },
        )),
        _ => None,
    };
    let vectors: HashMap<_, _> = super::matching::vectors(point).iter().filter_map(dense).collect();
    let vectors_options = Some(vectors_output::VectorsOptions::Vectors(NamedVectorsOutput { vectors }));
    let vectors = Some(VectorsOutput { vectors_options });
    RetrievedPoint { id: point.id.clone(), payload: point.payload.clone(), vectors, ..Default::default() }
}

impl State {
    fn admit(&mut self, request: &Request) -> Reply<usize> {
        self.calls += 1;
        if self.calls_until_outage == Some(0) || self.fails_every.is_some_and(|every| self.calls.is_multiple_of(every))
        {
            return Err(Status::unavailable("planted outage"));
        }
        self.calls_until_outage = self.calls_until_outage.map(|calls| calls - 1);
        let has_key = request.headers().get("api-key").is_some_and(|key| key == KEY);
        if has_key { Ok(self.calls) } else { Err(Status::unauthenticated("Invalid API key")) }
    }

    fn find(&mut self, name: &str) -> Reply<&mut Collection> {
        let missing = || Status::not_found(format!("Collection `{name}` doesn't exist!"));
        self.collections.get_mut(self.aliases.get(name).map_or(name, String::as_str)).ok_or_else(missing)
    }

    fn matching(&mut self, name: &str, filter: Option<Filter>) -> Reply<Vec<&PointStruct>> {
        let filter = filter.unwrap_or_default();
        Ok(self.find(name)?.points.values().filter(|point| is_match(point, &filter)).collect())
    }

    fn health(&mut self, _: HealthCheckRequest) -> Reply<HealthCheckReply> {
        Ok(HealthCheckReply { version: self.version.into(), ..Default::default() })
    }

    fn list(&mut self, _: ListCollectionsRequest) -> Reply<ListCollectionsResponse> {
        let collections = self.collections.keys().map(|name| CollectionDescription { name: name.clone() }).collect();
        Ok(ListCollectionsResponse { collections, ..Default::default() })
    }

    fn info(&mut self, request: GetCollectionInfoRequest) -> Reply<GetCollectionInfoResponse> {
        let metadata = self.find(&request.collection_name)?.created.metadata.clone();
        let config = Some(CollectionConfig { metadata, ..Default::default() });
        Ok(GetCollectionInfoResponse { result: Some(CollectionInfo { config, ..Default::default() }), time: 0.0 })
    }

    fn create(&mut self, created: CreateCollection) -> Reply<CollectionOperationResponse> {
        if self.find(&created.collection_name).is_ok() {
            return Err(Status::already_exists("Collection already exists!"));
        }
        self.collections.insert(created.collection_name.clone(), Collection { created, points: BTreeMap::new() });
        done()
    }

    fn update(&mut self, request: UpdateCollection) -> Reply<CollectionOperationResponse> {
        self.find(&request.collection_name)?.created.metadata.extend(request.metadata);
        done()
    }

    fn drop_collection(&mut self, request: DeleteCollection) -> Reply<CollectionOperationResponse> {
        self.collections.remove(&request.collection_name);
        self.aliases.retain(|_, name| *name != request.collection_name);
        done()
    }

    fn list_aliases(&mut self, _: ListAliasesRequest) -> Reply<ListAliasesResponse> {
        let described = |(alias_name, collection_name)| AliasDescription { alias_name, collection_name };
        Ok(ListAliasesResponse { aliases: self.aliases.clone().into_iter().map(described).collect(), time: 0.0 })
    }

    fn set_alias(&mut self, request: ChangeAliases) -> Reply<CollectionOperationResponse> {
        for operation in request.actions {
            let Some(alias_operations::Action::CreateAlias(alias)) = operation.action else {
                panic!("kb only creates aliases")
            };
            self.aliases.insert(alias.alias_name, alias.collection_name);
        }
        done()
    }

    fn index_field(&mut self, request: CreateFieldIndexCollection) -> Reply<PointsOperationResponse> {
        self.find(&request.collection_name).and_then(|_| written(request.wait))
    }

    fn upsert(&mut self, request: UpsertPoints) -> Reply<PointsOperationResponse> {
        let points = request.points.into_iter().map(|point| (number(&point.id), point));
        self.find(&request.collection_name)?.points.extend(points);
        written(request.wait)
    }

    fn delete(&mut self, request: DeletePoints) -> Reply<PointsOperationResponse> {
        let filter = match request.points.unwrap().points_selector_one_of.unwrap() {
            points_selector::PointsSelectorOneOf::Points(list) => Filter::must([Condition::has_id(list.ids)]),
            points_selector::PointsSelectorOneOf::Filter(filter) => filter,
        };
        self.find(&request.collection_name)?.points.retain(|_, point| !is_match(point, &filter));
        written(request.wait)
    }

    fn get(&mut self, request: GetPoints) -> Reply<GetResponse> {
        let found = self.matching(&request.collection_name, Some(Filter::must([Condition::has_id(request.ids)])))?;
        Ok(GetResponse { result: found.into_iter().map(retrieved).collect(), ..Default::default() })
    }

    fn scroll(&mut self, request: ScrollPoints) -> Reply<ScrollResponse> {
        let lacks_from = self.lacks_from.unwrap_or(i64::MAX);
        let (mut found, key) =
            (self.matching(&request.collection_name, request.filter)?, request.order_by.unwrap().key);
        found.retain(|point| point.payload[&key].as_integer() < Some(lacks_from));
        found.sort_by_key(|point| point.payload[&key].as_integer());
        found.truncate(request.limit.unwrap() as usize);
        Ok(ScrollResponse { result: found.into_iter().map(retrieved).collect(), ..Default::default() })
    }

    fn count(&mut self, request: CountPoints) -> Reply<CountResponse> {
        let count = self.matching(&request.collection_name, request.filter)?.len() as u64;
        Ok(CountResponse { result: Some(CountResult { count }), ..Default::default() })
    }

    fn query(&mut self, request: QueryPoints) -> Reply<QueryResponse> {
        let Some(query::Variant::Nearest(needle)) = request.query.unwrap().variant else {
            panic!("kb only asks for the nearest")
        };
        let (using, found) = (request.using.unwrap(), self.matching(&request.collection_name, request.filter)?);
        let scored = |point: &PointStruct| {
            Some(ScoredPoint { id: point.id.clone(), score: score(point, &using, &needle)?, ..Default::default() })
        };
        let mut result: Vec<_> = found.into_iter().filter_map(scored).collect();
        result.sort_by(|a, b| b.score.total_cmp(&a.score));
        result.truncate(request.limit.unwrap() as usize);
        Ok(QueryResponse { result, ..Default::default() })
    }
}
