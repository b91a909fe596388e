BEGIN TRANSACTION;
CREATE TABLE meclear_aliases (
	scope TEXT NOT NULL, 
	alias TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, alias)
);
INSERT INTO "meclear_aliases" VALUES('ana','dffac408-8894-4be2-93de-2ccd6fdb8d94','ans_f01e084b5b9d423abef2');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2ae1d-f466-771d-9ca1-29139cb9f40e-0','ans_f01e084b5b9d423abef2');
INSERT INTO "meclear_aliases" VALUES('ana','lc_6570dec3-a381-4218-b534-0cb4695c17fb','ans_f01e084b5b9d423abef2');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2ae1d-f477-74ea-a776-6351d1bcf6ec-0','ans_f01e084b5b9d423abef2');
INSERT INTO "meclear_aliases" VALUES('ana','3f6b1aef-7cc2-41f9-b940-93498897ee53','ans_550252b49a69430ca660');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2ae1d-f483-75e1-8cc9-06bfb7460686-0','ans_550252b49a69430ca660');
INSERT INTO "meclear_aliases" VALUES('ana','lc_64f42f6f-d684-456e-aebc-cc3375df7392','ans_550252b49a69430ca660');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2ae1d-f48f-7157-b4a0-d42293c8681f-0','ans_550252b49a69430ca660');
INSERT INTO "meclear_aliases" VALUES('bo','69d8eb00-b82f-47de-83e8-8866340244c4','ans_17e00c212fbd458ca727');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2ae1d-f4e1-76d3-bb04-8b0527adedc5-0','ans_17e00c212fbd458ca727');
INSERT INTO "meclear_aliases" VALUES('bo','lc_bb507be8-2c7b-4a58-9c4d-6767be4e536d','ans_17e00c212fbd458ca727');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2ae1d-f4ea-7677-a6fe-d9d5b654c01d-0','ans_17e00c212fbd458ca727');
CREATE TABLE meclear_answers (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	thread TEXT, 
	final BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	exchange TEXT NOT NULL, 
	request TEXT, 
	body TEXT, 
	created_at DATETIME NOT NULL, expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_answers" VALUES('ana','ans_6d2db2bc96464a9abe24','t1',0,'kept','6c5c6c62cd00b10171091ead3b628fb8','57efe3cb3b033a52892e52ecea550539','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"9d03ff54cf5b11b8c96f790984fb9883","place":"block","label":"On 25 December 2026: "},{"key":"48d3a5713f47adacd40405bd486cfe58","place":"block","label":"On 25 December 2026: "},{"key":"b2b6458822ed063e73d800cb2aff38c5","place":"block","label":"On 25 December 2026: "},{"key":"275b634c59a3da229fdae89aa9dfc153","place":"block","label":"On 25 December 2026: "},{"key":"c3154afc830c3c5be6b47b37a83c6bee","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.423737',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_f01e084b5b9d423abef2','t1',1,'kept','2afc13cf78f4b40e8e936f6db31ad790','c7b7e8c06115b275e6bb3f900072734c','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"9d03ff54cf5b11b8c96f790984fb9883","place":"block","label":"On 25 December 2026: "},{"key":"48d3a5713f47adacd40405bd486cfe58","place":"block","label":"On 25 December 2026: "},{"key":"b2b6458822ed063e73d800cb2aff38c5","place":"block","label":"On 25 December 2026: "},{"key":"275b634c59a3da229fdae89aa9dfc153","place":"block","label":"On 25 December 2026: "},{"key":"c3154afc830c3c5be6b47b37a83c6bee","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.440177',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_80ea52687a284c0ab5cc','t2',0,'kept','6c5c6c62cd00b10171091ead3b628fb8','57efe3cb3b033a52892e52ecea550539','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"9d03ff54cf5b11b8c96f790984fb9883","place":"block","label":"On 25 December 2026: "},{"key":"48d3a5713f47adacd40405bd486cfe58","place":"block","label":"On 25 December 2026: "},{"key":"b2b6458822ed063e73d800cb2aff38c5","place":"block","label":"On 25 December 2026: "},{"key":"275b634c59a3da229fdae89aa9dfc153","place":"block","label":"On 25 December 2026: "},{"key":"c3154afc830c3c5be6b47b37a83c6bee","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.451712',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_550252b49a69430ca660','t2',1,'kept','2afc13cf78f4b40e8e936f6db31ad790','c7b7e8c06115b275e6bb3f900072734c','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"9d03ff54cf5b11b8c96f790984fb9883","place":"block","label":"On 25 December 2026: "},{"key":"48d3a5713f47adacd40405bd486cfe58","place":"block","label":"On 25 December 2026: "},{"key":"b2b6458822ed063e73d800cb2aff38c5","place":"block","label":"On 25 December 2026: "},{"key":"275b634c59a3da229fdae89aa9dfc153","place":"block","label":"On 25 December 2026: "},{"key":"c3154afc830c3c5be6b47b37a83c6bee","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.464028',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_5ff3d486758147799fea','t3',0,'kept','814df740afa384e34813cc08ff5e336d','88db911bf2b6ff3ce85934f79b004d29','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"d5f037dc2e3e0f8a84bbc5abd1c62ebb","place":"block","label":"On 25 December 2026: "},{"key":"c5491dd98aa7458ce52228791367a5d6","place":"block","label":"On 25 December 2026: "},{"key":"22d206aa6e946400d1e29f4ac2fa1082","place":"block","label":"On 25 December 2026: "},{"key":"30a7feb7d7b2c34f35ed0ad38d64645a","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.546201',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_17e00c212fbd458ca727','t3',1,'kept','c259c1d7a41a39521e4fd019e1a71a58','8c5520194894f119b7f0be9cd906be69','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"d5f037dc2e3e0f8a84bbc5abd1c62ebb","place":"block","label":"On 25 December 2026: "},{"key":"c5491dd98aa7458ce52228791367a5d6","place":"block","label":"On 25 December 2026: "},{"key":"22d206aa6e946400d1e29f4ac2fa1082","place":"block","label":"On 25 December 2026: "},{"key":"30a7feb7d7b2c34f35ed0ad38d64645a","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 16:52:08.555307',NULL);
CREATE TABLE meclear_audits (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", judge)
);
INSERT INTO "meclear_audits" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','words');
INSERT INTO "meclear_audits" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','words');
INSERT INTO "meclear_audits" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','words');
INSERT INTO "meclear_audits" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','words');
INSERT INTO "meclear_audits" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','words');
INSERT INTO "meclear_audits" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','words');
INSERT INTO "meclear_audits" VALUES('bo','c5491dd98aa7458ce52228791367a5d6','words');
INSERT INTO "meclear_audits" VALUES('bo','22d206aa6e946400d1e29f4ac2fa1082','words');
INSERT INTO "meclear_audits" VALUES('bo','30a7feb7d7b2c34f35ed0ad38d64645a','words');
INSERT INTO "meclear_audits" VALUES('cy','83b7b7f43cd525599461e7eb58a3f1ec','words');
INSERT INTO "meclear_audits" VALUES('cy','e7d08190c0ae8b0b063abb7ef743845a','words');
INSERT INTO "meclear_audits" VALUES('cy','17900d9e4934a363aeaa4f73d755fa47','words');
CREATE TABLE meclear_edges (
	scope TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	child TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (scope, parent, child, kind)
);
INSERT INTO "meclear_edges" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','48d3a5713f47adacd40405bd486cfe58','derived');
INSERT INTO "meclear_edges" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','ans_6d2db2bc96464a9abe24','shown');
INSERT INTO "meclear_edges" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','ans_6d2db2bc96464a9abe24','shown');
INSERT INTO "meclear_edges" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','ans_6d2db2bc96464a9abe24','shown');
INSERT INTO "meclear_edges" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','ans_6d2db2bc96464a9abe24','shown');
INSERT INTO "meclear_edges" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','ans_6d2db2bc96464a9abe24','shown');
INSERT INTO "meclear_edges" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','ans_f01e084b5b9d423abef2','shown');
INSERT INTO "meclear_edges" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','ans_f01e084b5b9d423abef2','shown');
INSERT INTO "meclear_edges" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','ans_f01e084b5b9d423abef2','shown');
INSERT INTO "meclear_edges" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','ans_f01e084b5b9d423abef2','shown');
INSERT INTO "meclear_edges" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','ans_f01e084b5b9d423abef2','shown');
INSERT INTO "meclear_edges" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','ans_80ea52687a284c0ab5cc','shown');
INSERT INTO "meclear_edges" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','ans_80ea52687a284c0ab5cc','shown');
INSERT INTO "meclear_edges" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','ans_80ea52687a284c0ab5cc','shown');
INSERT INTO "meclear_edges" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','ans_80ea52687a284c0ab5cc','shown');
INSERT INTO "meclear_edges" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','ans_80ea52687a284c0ab5cc','shown');
INSERT INTO "meclear_edges" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','ans_550252b49a69430ca660','shown');
INSERT INTO "meclear_edges" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','ans_550252b49a69430ca660','shown');
INSERT INTO "meclear_edges" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','ans_550252b49a69430ca660','shown');
INSERT INTO "meclear_edges" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','ans_550252b49a69430ca660','shown');
INSERT INTO "meclear_edges" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','ans_550252b49a69430ca660','shown');
INSERT INTO "meclear_edges" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','ans_5ff3d486758147799fea','shown');
INSERT INTO "meclear_edges" VALUES('bo','c5491dd98aa7458ce52228791367a5d6','ans_5ff3d486758147799fea','shown');
INSERT INTO "meclear_edges" VALUES('bo','22d206aa6e946400d1e29f4ac2fa1082','ans_5ff3d486758147799fea','shown');
INSERT INTO "meclear_edges" VALUES('bo','30a7feb7d7b2c34f35ed0ad38d64645a','ans_5ff3d486758147799fea','shown');
INSERT INTO "meclear_edges" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','ans_17e00c212fbd458ca727','shown');
INSERT INTO "meclear_edges" VALUES('bo','c5491dd98aa7458ce52228791367a5d6','ans_17e00c212fbd458ca727','shown');
INSERT INTO "meclear_edges" VALUES('bo','22d206aa6e946400d1e29f4ac2fa1082','ans_17e00c212fbd458ca727','shown');
INSERT INTO "meclear_edges" VALUES('bo','30a7feb7d7b2c34f35ed0ad38d64645a','ans_17e00c212fbd458ca727','shown');
CREATE TABLE meclear_erasures (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	open BOOLEAN NOT NULL, 
	receipt TEXT NOT NULL, 
	work TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_erasures" VALUES('cy','era_63380b1961ff4dcc8c5d',0,'{"id":"era_63380b1961ff4dcc8c5d","scope":"cy","created_at":"2026-12-25T16:52:08.617052+00:00","checked_at":"2026-12-25T16:52:08.625882+00:00","erased":["5549d0a0-f194-4e86-a657-c2c28b12a585"],"kept":[],"rebuilt":[],"whole_scope":false,"surfaces":[{"name":"memories","status":"erased","detail":"Rows and their vectors."},{"name":"ledger","status":"erased","detail":"Texts, answer records, replays, corrections and verdicts."},{"name":"checkpoints","status":"erased","detail":"Every checkpoint and write of the scope''s threads (0)."},{"name":"sqlite files","status":"erased","detail":"No free pages or WAL in ledger.db."}],"out_of_reach":[{"name":"traces and logs","status":"out_of_reach","detail":"What was sent to a tracer or a model''s provider."},{"name":"backups","status":"out_of_reach","detail":"Copies of the files, and disk blocks that were freed."},{"name":"memory of processes","status":"out_of_reach","detail":"A process may hold the text until it ends."}],"mentions":0,"complete":true}','{"keys":["6d61d5e381215f7a3b1a1e30e195957d"],"marks":{"roots":[[["0b31bc299206","44a66d5c6341","84710c3d8ce4","d4e22a65ccf1"],["44a66d5c6341","84710c3d8ce4"],true,false,false,false]],"words":[],"lengths":[],"singular":[[["0b31bc299206","44a66d5c6341","84710c3d8ce4","d4e22a65ccf1"],["44a66d5c6341","84710c3d8ce4"],true,false,false,false]],"facts":[],"passages":[],"verbatim":[],"codes":["8fac6cd00a34"],"spared":[],"quotes":{}},"summaries":[],"suspects":[],"doubtful":[],"sharing":0,"missing":[],"tried":["InMemorySaver 1"],"shared":[],"absent":false,"retry":false}','2026-12-25 16:52:08.617052');
CREATE TABLE meclear_events (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_events" VALUES('ana','evt_2ed1cb601d7045888d6b','written','{"memory":"b196c467-d569-42c9-bb38-2c98cb881c0f"}','2026-12-25 16:52:08.364535');
INSERT INTO "meclear_events" VALUES('ana','evt_f793ff5f23a3405cb266','written','{"memory":"5120f83b-4cb4-492a-ac0a-5843ba8ed3a5"}','2026-12-25 16:52:08.378720');
INSERT INTO "meclear_events" VALUES('ana','evt_c9a649fa432a44218d44','written','{"memory":"107f3dd3-ba30-4bf5-91e3-369887a765bc"}','2026-12-25 16:52:08.385960');
INSERT INTO "meclear_events" VALUES('ana','evt_bc11046a3b864ec098bd','written','{"memory":"75842c71-993a-4719-b626-2532a086084a"}','2026-12-25 16:52:08.392344');
INSERT INTO "meclear_events" VALUES('ana','evt_4aae29d305f240f7b6f3','written','{"memory":"5c62fa62-788f-4908-a517-8fb8ebf2a8e3"}','2026-12-25 16:52:08.402495');
INSERT INTO "meclear_events" VALUES('ana','evt_7574df44105f4d6fb08f','repair.proposed','{"repair":"rep_f685b04ca4e243d083ae","answer":"ans_f01e084b5b9d423abef2"}','2026-12-25 16:52:08.487072');
INSERT INTO "meclear_events" VALUES('ana','evt_f89c1c5eeebc4f99a1ff','repair.applied','{"repair":"rep_f685b04ca4e243d083ae","answer":"ans_f01e084b5b9d423abef2"}','2026-12-25 16:52:08.494458');
INSERT INTO "meclear_events" VALUES('ana','evt_4a362bbde71343ae969f','repair.proposed','{"repair":"rep_ca400bdcb45746128c6b","answer":"ans_550252b49a69430ca660"}','2026-12-25 16:52:08.516414');
INSERT INTO "meclear_events" VALUES('bo','evt_cb4b8c04328e45b99d2f','written','{"memory":"d9314aa0-6ee8-4cc6-8d37-85dd45186a29"}','2026-12-25 16:52:08.520990');
INSERT INTO "meclear_events" VALUES('bo','evt_2a642522f594441b9037','written','{"memory":"9c6ec1c2-611c-450f-955b-01667ee33052"}','2026-12-25 16:52:08.525534');
INSERT INTO "meclear_events" VALUES('bo','evt_aaae50e0892844ff83cc','written','{"memory":"9a685a18-6c88-4b83-9388-8c549a8c4ceb"}','2026-12-25 16:52:08.530804');
INSERT INTO "meclear_events" VALUES('bo','evt_f1d5fda51e78441093b1','written','{"memory":"966bfa1d-2ab3-4cab-889e-13f0385c33e4"}','2026-12-25 16:52:08.535998');
INSERT INTO "meclear_events" VALUES('bo','evt_80f2337cf0594bddafa5','repair.proposed','{"repair":"rep_2267aa7d728b42218eb1","answer":"ans_17e00c212fbd458ca727"}','2026-12-25 16:52:08.569367');
INSERT INTO "meclear_events" VALUES('bo','evt_42183896ff4b4610ac84','repair.applied','{"repair":"rep_2267aa7d728b42218eb1","answer":"ans_17e00c212fbd458ca727"}','2026-12-25 16:52:08.572866');
INSERT INTO "meclear_events" VALUES('cy','evt_0abe252821974ea9a88e','written','{"memory":"b02959b8-b332-43bf-be2a-d4551de684e1"}','2026-12-25 16:52:08.581759');
INSERT INTO "meclear_events" VALUES('cy','evt_905918c95468461f8b25','written','{"memory":"312abe0b-d4de-412c-8d04-30ed78e9071e"}','2026-12-25 16:52:08.587932');
INSERT INTO "meclear_events" VALUES('cy','evt_b91fdfc2e0b642eda135','flagged','{"memories":["b02959b8-b332-43bf-be2a-d4551de684e1"]}','2026-12-25 16:52:08.594686');
INSERT INTO "meclear_events" VALUES('cy','evt_74cc793d65dc4914a53d','written','{"memory":"76a08c0c-8721-4e74-a35f-07f8a3ea7bcb"}','2026-12-25 16:52:08.598447');
INSERT INTO "meclear_events" VALUES('cy','evt_cc961988505247948410','written','{"memory":"5549d0a0-f194-4e86-a657-c2c28b12a585"}','2026-12-25 16:52:08.603561');
INSERT INTO "meclear_events" VALUES('cy','evt_b95054a137954ad98ba2','erased','{"erasure":"era_63380b1961ff4dcc8c5d","memories":["5549d0a0-f194-4e86-a657-c2c28b12a585"]}','2026-12-25 16:52:08.621469');
CREATE TABLE meclear_findings (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	rival TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, kind, rival)
);
INSERT INTO "meclear_findings" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','plain','','2026-12-25 16:52:08.370953');
INSERT INTO "meclear_findings" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','plain','','2026-12-25 16:52:08.382744');
INSERT INTO "meclear_findings" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','plain','','2026-12-25 16:52:08.389213');
INSERT INTO "meclear_findings" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','plain','','2026-12-25 16:52:08.395092');
INSERT INTO "meclear_findings" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','plain','','2026-12-25 16:52:08.405554');
INSERT INTO "meclear_findings" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','plain','','2026-12-25 16:52:08.522996');
INSERT INTO "meclear_findings" VALUES('bo','c5491dd98aa7458ce52228791367a5d6','plain','','2026-12-25 16:52:08.527905');
INSERT INTO "meclear_findings" VALUES('bo','22d206aa6e946400d1e29f4ac2fa1082','plain','','2026-12-25 16:52:08.533314');
INSERT INTO "meclear_findings" VALUES('bo','30a7feb7d7b2c34f35ed0ad38d64645a','plain','','2026-12-25 16:52:08.538388');
INSERT INTO "meclear_findings" VALUES('cy','83b7b7f43cd525599461e7eb58a3f1ec','plain','','2026-12-25 16:52:08.584707');
INSERT INTO "meclear_findings" VALUES('cy','83b7b7f43cd525599461e7eb58a3f1ec','superseded','e7d08190c0ae8b0b063abb7ef743845a','2026-12-25 16:52:08.592641');
INSERT INTO "meclear_findings" VALUES('cy','17900d9e4934a363aeaa4f73d755fa47','plain','','2026-12-25 16:52:08.601012');
CREATE TABLE meclear_holds (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT, 
	until DATETIME, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, cause, origin)
);
INSERT INTO "meclear_holds" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','rep_f685b04ca4e243d083ae','9d03ff54cf5b11b8c96f790984fb9883','quarantined',NULL,NULL,'2026-12-25 16:52:08.490967');
INSERT INTO "meclear_holds" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','rep_f685b04ca4e243d083ae','9d03ff54cf5b11b8c96f790984fb9883','quarantined',NULL,NULL,'2026-12-25 16:52:08.490975');
INSERT INTO "meclear_holds" VALUES('ana','2afc13cf78f4b40e8e936f6db31ad790','rep_f685b04ca4e243d083ae','9d03ff54cf5b11b8c96f790984fb9883','withdrawn',NULL,NULL,'2026-12-25 16:52:08.491956');
INSERT INTO "meclear_holds" VALUES('ana','2afc13cf78f4b40e8e936f6db31ad790','rep_f685b04ca4e243d083ae','ans_f01e084b5b9d423abef2','withdrawn',NULL,NULL,'2026-12-25 16:52:08.493917');
INSERT INTO "meclear_holds" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','rep_2267aa7d728b42218eb1','d5f037dc2e3e0f8a84bbc5abd1c62ebb','suppressed','{"words":["6add04da42ad"],"asks":["where"]}','2126-12-01 16:52:08.571428','2026-12-25 16:52:08.572330');
INSERT INTO "meclear_holds" VALUES('bo','c259c1d7a41a39521e4fd019e1a71a58','rep_2267aa7d728b42218eb1','d5f037dc2e3e0f8a84bbc5abd1c62ebb','withdrawn',NULL,'2126-12-01 16:52:08.571428','2026-12-25 16:52:08.572468');
INSERT INTO "meclear_holds" VALUES('bo','c259c1d7a41a39521e4fd019e1a71a58','rep_2267aa7d728b42218eb1','ans_17e00c212fbd458ca727','withdrawn',NULL,NULL,'2026-12-25 16:52:08.572508');
INSERT INTO "meclear_holds" VALUES('cy','6d61d5e381215f7a3b1a1e30e195957d','era_63380b1961ff4dcc8c5d','6d61d5e381215f7a3b1a1e30e195957d','erased',NULL,NULL,'2026-12-25 16:52:08.618744');
CREATE TABLE meclear_jobs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	arguments TEXT, 
	attempts INTEGER NOT NULL, 
	result TEXT, 
	error TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_jobs" VALUES('bo','job_2ea73d35820246e5a096','repair','done',NULL,1,'rep_2267aa7d728b42218eb1',NULL,'2026-12-25 16:52:08.558188');
CREATE TABLE meclear_parts (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_parts" VALUES('ana','2d9691e9b3f3686a80ba33da34b237fa','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('ana','5dfcb289584d4d7417a9225e3f321029','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('ana','57efe3cb3b033a52892e52ecea550539','["2d9691e9b3f3686a80ba33da34b237fa","5dfcb289584d4d7417a9225e3f321029"]');
INSERT INTO "meclear_parts" VALUES('ana','b02c073e196acfa6e5afedeb7e41d801','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('ana','116033e2bb3aab394a306ca2ca47557f','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('ana','c7b7e8c06115b275e6bb3f900072734c','["2d9691e9b3f3686a80ba33da34b237fa","5dfcb289584d4d7417a9225e3f321029","b02c073e196acfa6e5afedeb7e41d801","116033e2bb3aab394a306ca2ca47557f"]');
INSERT INTO "meclear_parts" VALUES('bo','333b42e353ec3f82eb408a3199da2342','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('bo','f914cb399fb076c64c175d61f9106a78','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('bo','88db911bf2b6ff3ce85934f79b004d29','["333b42e353ec3f82eb408a3199da2342","f914cb399fb076c64c175d61f9106a78"]');
INSERT INTO "meclear_parts" VALUES('bo','30e08f6952f415005f0876468ab899d5','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('bo','1d9fb3112732c43fa8a7fb278a648a03','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('bo','24a2e3f3c31f5d5d2ce7aa3bd70badf7','["333b42e353ec3f82eb408a3199da2342","f914cb399fb076c64c175d61f9106a78","30e08f6952f415005f0876468ab899d5"]');
INSERT INTO "meclear_parts" VALUES('bo','768148b8d0c21922e1fbf14a7cc36959','["1d9fb3112732c43fa8a7fb278a648a03"]');
INSERT INTO "meclear_parts" VALUES('bo','8c5520194894f119b7f0be9cd906be69','["24a2e3f3c31f5d5d2ce7aa3bd70badf7","768148b8d0c21922e1fbf14a7cc36959"]');
CREATE TABLE meclear_repairs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_repairs" VALUES('ana','rep_f685b04ca4e243d083ae','ans_f01e084b5b9d423abef2','b3a123f08bfbcfb250fefda561f481c2','applied','{"repair":{"answer_id":"ans_f01e084b5b9d423abef2","status":"applied","diagnosis":{"verdict":"recovered","cleared":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"blamed":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"refuted":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"answer":"You live in Oslo.","structure":"single","scores":{"b196c467-d569-42c9-bb38-2c98cb881c0f":2.8559077809798272,"5c62fa62-788f-4908-a517-8fb8ebf2a8e3":0.6296296296296297,"5120f83b-4cb4-492a-ac0a-5843ba8ed3a5":0.24390243902439024,"107f3dd3-ba30-4bf5-91e3-369887a765bc":0.47619047619047616,"75842c71-993a-4719-b626-2532a086084a":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["b196c467-d569-42c9-bb38-2c98cb881c0f","5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":"No, I moved to Oslo.","reference":null,"followups":[],"quarantined":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","b196c467-d569-42c9-bb38-2c98cb881c0f"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":true,"replays":4,"id":"rep_f685b04ca4e243d083ae","created_at":"2026-12-25T16:52:08.485078+00:00"},"plan":{"keys":{"b196c467-d569-42c9-bb38-2c98cb881c0f":"9d03ff54cf5b11b8c96f790984fb9883","5c62fa62-788f-4908-a517-8fb8ebf2a8e3":"48d3a5713f47adacd40405bd486cfe58","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5":"b2b6458822ed063e73d800cb2aff38c5","107f3dd3-ba30-4bf5-91e3-369887a765bc":"275b634c59a3da229fdae89aa9dfc153","75842c71-993a-4719-b626-2532a086084a":"c3154afc830c3c5be6b47b37a83c6bee"},"quarantine":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"suppress":[],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 16:52:08.485078');
INSERT INTO "meclear_repairs" VALUES('ana','rep_ca400bdcb45746128c6b','ans_550252b49a69430ca660','8609b1e0e79e20006e9a9deb76c78b9e','proposed','{"repair":{"answer_id":"ans_550252b49a69430ca660","status":"proposed","diagnosis":{"verdict":"recovered","cleared":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"blamed":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"refuted":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"answer":"You live in Oslo.","structure":"single","scores":{"b196c467-d569-42c9-bb38-2c98cb881c0f":2.8559077809798272,"5c62fa62-788f-4908-a517-8fb8ebf2a8e3":0.6296296296296297,"5120f83b-4cb4-492a-ac0a-5843ba8ed3a5":0.24390243902439024,"107f3dd3-ba30-4bf5-91e3-369887a765bc":0.47619047619047616,"75842c71-993a-4719-b626-2532a086084a":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["b196c467-d569-42c9-bb38-2c98cb881c0f","5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5","107f3dd3-ba30-4bf5-91e3-369887a765bc","75842c71-993a-4719-b626-2532a086084a"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":null,"reference":"Oslo","followups":[],"quarantined":["5c62fa62-788f-4908-a517-8fb8ebf2a8e3","b196c467-d569-42c9-bb38-2c98cb881c0f"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":null,"verified":false,"replays":4,"id":"rep_ca400bdcb45746128c6b","created_at":"2026-12-25T16:52:08.515018+00:00"},"plan":{"keys":{"b196c467-d569-42c9-bb38-2c98cb881c0f":"9d03ff54cf5b11b8c96f790984fb9883","5c62fa62-788f-4908-a517-8fb8ebf2a8e3":"48d3a5713f47adacd40405bd486cfe58","5120f83b-4cb4-492a-ac0a-5843ba8ed3a5":"b2b6458822ed063e73d800cb2aff38c5","107f3dd3-ba30-4bf5-91e3-369887a765bc":"275b634c59a3da229fdae89aa9dfc153","75842c71-993a-4719-b626-2532a086084a":"c3154afc830c3c5be6b47b37a83c6bee"},"quarantine":["b196c467-d569-42c9-bb38-2c98cb881c0f"],"suppress":[],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 16:52:08.515018');
INSERT INTO "meclear_repairs" VALUES('bo','rep_2267aa7d728b42218eb1','ans_17e00c212fbd458ca727','93d74c06f56f063a507e89859634466a','applied','{"repair":{"answer_id":"ans_17e00c212fbd458ca727","status":"applied","diagnosis":{"verdict":"unverified","cleared":[],"blamed":["d9314aa0-6ee8-4cc6-8d37-85dd45186a29"],"refuted":[],"answer":"You live in Oslo.","structure":"single","scores":{"d9314aa0-6ee8-4cc6-8d37-85dd45186a29":1.855072463768116,"9c6ec1c2-611c-450f-955b-01667ee33052":0.47619047619047616,"9a685a18-6c88-4b83-9388-8c549a8c4ceb":0.47619047619047616,"966bfa1d-2ab3-4cab-889e-13f0385c33e4":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["d9314aa0-6ee8-4cc6-8d37-85dd45186a29","9c6ec1c2-611c-450f-955b-01667ee33052","9a685a18-6c88-4b83-9388-8c549a8c4ceb","966bfa1d-2ab3-4cab-889e-13f0385c33e4"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["9c6ec1c2-611c-450f-955b-01667ee33052","9a685a18-6c88-4b83-9388-8c549a8c4ceb","966bfa1d-2ab3-4cab-889e-13f0385c33e4"],"answer":"You live in Oslo.","outcome":"other"},{"shown":["9c6ec1c2-611c-450f-955b-01667ee33052","9a685a18-6c88-4b83-9388-8c549a8c4ceb","966bfa1d-2ab3-4cab-889e-13f0385c33e4"],"answer":"You live in Oslo.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":null,"reference":null,"followups":[],"quarantined":[],"suppressed":["d9314aa0-6ee8-4cc6-8d37-85dd45186a29"],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":false,"replays":4,"id":"rep_2267aa7d728b42218eb1","created_at":"2026-12-25T16:52:08.568370+00:00"},"plan":{"keys":{"d9314aa0-6ee8-4cc6-8d37-85dd45186a29":"d5f037dc2e3e0f8a84bbc5abd1c62ebb","9c6ec1c2-611c-450f-955b-01667ee33052":"c5491dd98aa7458ce52228791367a5d6","9a685a18-6c88-4b83-9388-8c549a8c4ceb":"22d206aa6e946400d1e29f4ac2fa1082","966bfa1d-2ab3-4cab-889e-13f0385c33e4":"30a7feb7d7b2c34f35ed0ad38d64645a"},"quarantine":[],"suppress":["d9314aa0-6ee8-4cc6-8d37-85dd45186a29"],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 16:52:08.568370');
CREATE TABLE meclear_revision (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT meclear_revision_pkc PRIMARY KEY (version_num)
);
INSERT INTO "meclear_revision" VALUES('0004');
CREATE TABLE meclear_rulings (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
CREATE TABLE meclear_settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meclear_settings" VALUES('hash_key','ad090844e403a10dfc1649e32ae0a34c2fad05317106bed9a451d0355ec043ff');
CREATE TABLE meclear_sources (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	message TEXT NOT NULL, 
	id TEXT, 
	role TEXT NOT NULL, 
	thread TEXT, 
	stated BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	passages TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", message)
);
CREATE TABLE meclear_threads (
	thread TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	scope TEXT, 
	saver TEXT, 
	journal TEXT, 
	PRIMARY KEY (thread)
);
CREATE TABLE meclear_tombstones (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", cause)
);
INSERT INTO "meclear_tombstones" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','rep_f685b04ca4e243d083ae','refuted','{"text":"4fb8d6d9a8957e38","facts":[[["559272e958ae","5607f4619561"],["559272e958ae"],true,false,true,false]],"names":["559272e958ae"],"passages":[],"messages":[],"contents":[],"turn":null}','2026-12-25 16:52:08.492080');
INSERT INTO "meclear_tombstones" VALUES('cy','6d61d5e381215f7a3b1a1e30e195957d','era_63380b1961ff4dcc8c5d','erased','{"text":"c1e120ee36311fc8","facts":[[["0b31bc299206","44a66d5c6341","84710c3d8ce4","d4e22a65ccf1"],["44a66d5c6341","84710c3d8ce4"],true,false,false,false]],"names":[],"passages":[],"messages":[],"contents":[],"turn":null}','2026-12-25 16:52:08.618190');
CREATE TABLE meclear_versions (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	id TEXT NOT NULL, 
	text TEXT, 
	fields TEXT NOT NULL, 
	written BOOLEAN NOT NULL, 
	noted_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_versions" VALUES('ana','9d03ff54cf5b11b8c96f790984fb9883','b196c467-d569-42c9-bb38-2c98cb881c0f','User lives in Paris','{"created_at":"2026-12-25T16:52:08.357497+00:00","role":"user"}',1,'2026-12-25 16:52:08.361594');
INSERT INTO "meclear_versions" VALUES('ana','b2b6458822ed063e73d800cb2aff38c5','5120f83b-4cb4-492a-ac0a-5843ba8ed3a5','User''s home is a flat in Oslo','{"created_at":"2026-12-25T16:52:08.371943+00:00","role":"user"}',1,'2026-12-25 16:52:08.373385');
INSERT INTO "meclear_versions" VALUES('ana','275b634c59a3da229fdae89aa9dfc153','107f3dd3-ba30-4bf5-91e3-369887a765bc','User drinks green tea','{"created_at":"2026-12-25T16:52:08.383504+00:00","role":"user"}',1,'2026-12-25 16:52:08.384874');
INSERT INTO "meclear_versions" VALUES('ana','c3154afc830c3c5be6b47b37a83c6bee','75842c71-993a-4719-b626-2532a086084a','User has a cat called Miso','{"created_at":"2026-12-25T16:52:08.390080+00:00","role":"user"}',1,'2026-12-25 16:52:08.391417');
INSERT INTO "meclear_versions" VALUES('ana','48d3a5713f47adacd40405bd486cfe58','5c62fa62-788f-4908-a517-8fb8ebf2a8e3','Takes the Métro','{"created_at":"2026-12-25T16:52:08.395630+00:00","role":"user","derived_from":["b196c467-d569-42c9-bb38-2c98cb881c0f"]}',1,'2026-12-25 16:52:08.401340');
INSERT INTO "meclear_versions" VALUES('bo','d5f037dc2e3e0f8a84bbc5abd1c62ebb','d9314aa0-6ee8-4cc6-8d37-85dd45186a29','User lives in Paris','{"created_at":"2026-12-25T16:52:08.518560+00:00","role":"user"}',1,'2026-12-25 16:52:08.520110');
INSERT INTO "meclear_versions" VALUES('bo','c5491dd98aa7458ce52228791367a5d6','9c6ec1c2-611c-450f-955b-01667ee33052','User''s home is a flat in Oslo','{"created_at":"2026-12-25T16:52:08.523538+00:00","role":"user"}',1,'2026-12-25 16:52:08.524644');
INSERT INTO "meclear_versions" VALUES('bo','22d206aa6e946400d1e29f4ac2fa1082','9a685a18-6c88-4b83-9388-8c549a8c4ceb','User drinks green tea','{"created_at":"2026-12-25T16:52:08.528503+00:00","role":"user"}',1,'2026-12-25 16:52:08.529780');
INSERT INTO "meclear_versions" VALUES('bo','30a7feb7d7b2c34f35ed0ad38d64645a','966bfa1d-2ab3-4cab-889e-13f0385c33e4','User has a cat called Miso','{"created_at":"2026-12-25T16:52:08.533944+00:00","role":"user"}',1,'2026-12-25 16:52:08.535122');
INSERT INTO "meclear_versions" VALUES('cy','83b7b7f43cd525599461e7eb58a3f1ec','b02959b8-b332-43bf-be2a-d4551de684e1','Lives in Paris.','{"created_at":"2024-03-01T00:00:00+00:00","role":"user"}',1,'2026-12-25 16:52:08.580690');
INSERT INTO "meclear_versions" VALUES('cy','e7d08190c0ae8b0b063abb7ef743845a','312abe0b-d4de-412c-8d04-30ed78e9071e','Moved to Oslo.','{"created_at":"2025-09-01T00:00:00+00:00","role":"user"}',1,'2026-12-25 16:52:08.586952');
INSERT INTO "meclear_versions" VALUES('cy','17900d9e4934a363aeaa4f73d755fa47','76a08c0c-8721-4e74-a35f-07f8a3ea7bcb','Has asthma.','{"created_at":"2026-12-25T16:52:08.595749+00:00","role":"user","purposes":["care"]}',1,'2026-12-25 16:52:08.597319');
INSERT INTO "meclear_versions" VALUES('cy','6d61d5e381215f7a3b1a1e30e195957d','5549d0a0-f194-4e86-a657-c2c28b12a585',NULL,'{}',1,'2026-12-25 16:52:08.602851');
CREATE INDEX meclear_versions_by_id ON meclear_versions (scope, id);
CREATE INDEX meclear_edges_by_child ON meclear_edges (scope, child);
CREATE INDEX meclear_holds_by_cause ON meclear_holds (scope, cause);
CREATE INDEX meclear_holds_by_origin ON meclear_holds (scope, origin);
CREATE INDEX meclear_holds_by_kind ON meclear_holds (scope, kind);
CREATE INDEX meclear_answers_by_time ON meclear_answers (scope, created_at);
CREATE INDEX meclear_answers_by_thread ON meclear_answers (scope, thread, created_at);
CREATE UNIQUE INDEX meclear_repairs_by_signal ON meclear_repairs (scope, signal);
CREATE INDEX meclear_repairs_by_answer ON meclear_repairs (scope, answer);
CREATE INDEX meclear_repairs_by_time ON meclear_repairs (scope, created_at);
CREATE INDEX meclear_events_by_time ON meclear_events (scope, created_at);
CREATE INDEX meclear_findings_by_rival ON meclear_findings (scope, rival);
CREATE INDEX meclear_erasures_open ON meclear_erasures (open);
CREATE INDEX meclear_threads_by_state ON meclear_threads (state);
CREATE INDEX meclear_answers_by_expiry ON meclear_answers (expires_at);
COMMIT;
